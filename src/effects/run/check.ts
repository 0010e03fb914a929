import { resolve } from "node:path";
import { redactWith } from "../../journal/redact.ts";
import { secrecyOf } from "../../journal/redact-names.ts";
import { messageOf } from "../../system/message-of.ts";
import type { CommandLookup, Finding } from "../lookups/lookup.ts";
import { LOOK_TIMEOUT_MS, type Look } from "../reconcile.ts";
import { LONGEST_LINE, storedText } from "../stored-text.ts";
import { unlessAborted } from "./function-action.ts";
import type { CheckFunction, CommonOptions, Context } from "./types.ts";

/** A short `timeoutMs` also cuts a check that hangs, but leaves a sound one time to answer. */
const LEAST_CHECK_MS = 10_000;

export interface Check {
  look: Look;
  /** Absent if this call brings no check, and so uses a stored one. */
  own?: CommandLookup;
  /** What may be kept of it, for `serve` and for later calls. */
  storable?: CommandLookup;
}

export function checkOf(
  { check, cwd = ".", env = {}, signal, timeoutMs = LOOK_TIMEOUT_MS }: CommonOptions,
  key: string,
): Check {
  const look: Look = async (lookup, sought, timeout) => {
    const limit = new AbortController();
    // Unlike `timeout`, this timer keeps the process alive for a check function that never answers.
    const timer = setTimeout(() => limit.abort(), Math.max(timeoutMs, LEAST_CHECK_MS));
    const either = AbortSignal.any([timeout, limit.signal, ...(signal ? [signal] : [])]);
    return lookUntil(lookup, sought, either).finally(() => clearTimeout(timer));
  };
  const lookUntil: Look = async (lookup, sought, either) => {
    if (typeof check === "function") return ask(check, { key, signal: either });
    const { lookUp } = await import("../lookups/look-up.ts");
    // The ledger has the key only as it may be shown.
    const finding = await lookUp(
      lookup,
      { ...sought, key },
      { rules: [], env: { ...process.env, ...env }, signal: either },
    );
    if (finding.is === "present") return { is: "present", receipt: redactWith(env, finding.receipt) };
    return finding.is === "unsure" ? { is: "unsure", reason: redactWith(env, finding.reason) } : finding;
  };
  if (check === undefined) return { look };
  const command = typeof check === "string" ? check : "";
  const own: CommandLookup = { kind: "command", command, cwd: resolve(cwd), env: {} };
  return { look, own, storable: command ? storable(own, key, { ...process.env, ...env }) : undefined };
}

/** A check with a part missing might say "absent" of something else, so it is kept whole or not at all. */
function storable(lookup: CommandLookup, key: string, env: NodeJS.ProcessEnv): CommandLookup | undefined {
  // Any word, since `$NAME`, `%NAME%` and `process.env.NAME` all name a variable.
  const words = new Set(["PATH", ...(lookup.command.match(/\w+/g) ?? [])]);
  const names = [...words].filter((name) => Object.hasOwn(env, name) && name !== "CLAWMEND_KEY");
  const variables = names.map((name) => [name, env[name] ?? ""] as const);
  const texts = [lookup.command, lookup.cwd, ...variables.map(([, value]) => value)];
  const hasSecret = names.some(secrecyOf) || texts.some((text) => redactWith(env, text) !== text);
  return hasSecret || storedText(key, LONGEST_LINE) !== key
    ? undefined
    : { ...lookup, env: Object.fromEntries(variables) };
}

async function ask(check: CheckFunction, context: Context): Promise<Finding> {
  try {
    const answer = await unlessAborted(check(context), context.signal);
    if (answer === "present") return { is: "present", receipt: "the caller's check found it" };
    return answer === "absent" ? { is: "absent" } : { is: "unsure", reason: "the check could not tell" };
  } catch (error) {
    return { is: "unsure", reason: `the check threw: ${messageOf(error)}` };
  }
}
