import { addAbortListener } from "node:events";
import { redact } from "../../journal/redact.ts";
import { messageOf } from "../../system/message-of.ts";
import type { Finding, LookOptions, Lookup, Sought } from "./lookup.ts";

const LONGEST_TEXT = 300;
const CUT_SHORT: Finding = { is: "unsure", reason: "the look-up did not finish in time" };

/** Asks whether a write took place. It only reads, never rejects, and ends at the signal. */
export async function lookUp(lookup: Lookup, sought: Sought, options: LookOptions): Promise<Finding> {
  if (options.signal.aborted) return CUT_SHORT;
  const cut = Promise.withResolvers<Finding>();
  const listener = addAbortListener(options.signal, () => cut.resolve(CUT_SHORT));
  try {
    const finding = await Promise.race([cut.promise, ask(lookup, sought, options)]);
    if (finding.is === "absent") return finding;
    return finding.is === "present" ? { is: "present", receipt: shown(finding.receipt) } : unsure(finding.reason);
  } catch (error) {
    return unsure(messageOf(error));
  } finally {
    listener[Symbol.dispose]();
  }
}

/** A kind that cannot tell may throw the reason. Each is loaded on demand, since some need an HTTP client. */
async function ask(lookup: Lookup, sought: Sought, options: LookOptions): Promise<Finding> {
  switch (lookup.kind) {
    case "command":
      return (await import("./command.ts")).lookByCommand(lookup, sought, options);
    case "rule":
      return (await import("./rule.ts")).lookByRule(lookup, sought, options);
    case "github":
      return (await import("./github.ts")).lookOnGitHub(lookup, sought, options);
    case "git":
      return (await import("./git.ts")).lookInGit(lookup, sought, options);
    case "npm":
      return (await import("./npm.ts")).lookOnNpm(lookup, sought, options);
    default:
      lookup satisfies never;
      throw new Error("another version of clawmend recorded this look-up");
  }
}

function unsure(reason: string): Finding {
  return { is: "unsure", reason: shown(reason) };
}

function shown(text: string): string {
  const redacted = redact(text).trim();
  return redacted.length > LONGEST_TEXT ? `${redacted.slice(0, LONGEST_TEXT - 1).toWellFormed()}…` : redacted;
}
