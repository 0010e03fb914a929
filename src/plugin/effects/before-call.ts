import { passGate } from "../../effects/gate/gate.ts";
import { unrecordedMessage } from "../../effects/gate/messages.ts";
import type { CallContext, Recognised } from "../../effects/recognise/call.ts";
import { recognise } from "../../effects/recognise/recognise.ts";
import { settle } from "../../effects/settle.ts";
import type { Write } from "../../effects/write.ts";
import { thisProcess } from "../../system/processes.ts";
import type { ToolCallEvent, ToolContext, ToolVerdict } from "../host.ts";
import type { AgentRun } from "./agent-runs.ts";
import { execHostOf, needsApproval } from "./exec-policy.ts";
import type { Guard } from "./guard.ts";
import { editsCode, isLocalTest, mayChangeFiles } from "./local-work.ts";
import { answerAgain, nameOfCall } from "./meant-again.ts";
import { type OpenCall, openCallOf, type Sent } from "./open-calls.ts";
import { type Check, checkOf } from "./sensitive.ts";

interface Passage {
  verdict?: ToolVerdict;
  sent: Sent[];
}

type Answer = ToolVerdict | undefined | Promise<ToolVerdict | undefined>;

/** A read is answered at once, with no promise and no I/O. */
export function beforeCall(guard: Guard, run: AgentRun, event: ToolCallEvent, context: ToolContext): Answer {
  const call = openCallOf(event);
  run.calls.push(call);
  function noted(verdict: ToolVerdict | undefined): ToolVerdict | undefined {
    call.blocked = isBlock(verdict);
    return verdict;
  }
  const answer = answerTo(guard, run, call, event, context);
  return answer instanceof Promise ? answer.then(noted) : noted(answer);
}

function answerTo(guard: Guard, run: AgentRun, call: OpenCall, event: ToolCallEvent, context: ToolContext): Answer {
  const again = answerAgain(run, event);
  if (again) return again;

  const { guard: isOn, rules } = guard.config();
  const host = execHostOf(guard.runtime, context, event.params);
  const mayRewrite = run.usesOwnHarness && host !== "node" && process.platform !== "win32";
  const place = { rules, cwd: host === "gateway" ? run.cwd : undefined, env: process.env, mayRewrite, chat: run.chat };
  const check = checkOf(guard, run, call, context);
  const recognised = isOn ? recognise(call, place) : undefined;
  if (!recognised?.writes.some((write) => isGuarded(run, write))) {
    if (mayChangeFiles(event)) run.revision++;
    run.hasEditedCode ||= editsCode(event);
    return check?.().then((blockReason) => (blockReason ? { block: true, blockReason } : undefined));
  }

  const passage = withinApprovals(guard, context, call, place, recognised)
    .then((allowed) => pass(guard, run, call, allowed))
    .catch((error: Error): Passage => {
      guard.warn("record a write", error);
      // Most scripts write nothing, and only a retry is in danger from one.
      const mayGo = !run.scope?.resumed && recognised.writes.every(({ onlyPossible }) => onlyPossible);
      return { verdict: mayGo ? undefined : { block: true, blockReason: unrecordedMessage(error) }, sent: [] };
    })
    .then((passed) => (check ? checked(guard, passed, check) : passed));
  call.sent = passage.then(({ sent }) => sent);
  return passage.then(({ verdict }) => verdict);
}

function isBlock(verdict: ToolVerdict | undefined): boolean {
  return verdict !== undefined && "block" in verdict;
}

/** After the ledger, so that nobody is asked to approve a repeat, and no approval is spent on a call that then stays. */
async function checked(guard: Guard, passage: Passage, check: Check): Promise<Passage> {
  const blockReason = isBlock(passage.verdict) ? undefined : await check();
  if (!blockReason) return passage;
  try {
    const outcome = { is: "absent", reason: "it was held for the owner's approval" } as const;
    for (const { ticket } of passage.sent) await settle(await guard.ledger.get(), ticket, { outcome });
    return { verdict: { block: true, blockReason }, sent: [] };
  } catch (error) {
    guard.warn("record how a write ended", error);
    return { ...passage, verdict: { block: true, blockReason } };
  }
}

function isGuarded(run: AgentRun, write: Write): boolean {
  // A subagent that started before its scope was found may be a job's.
  const mayBeJob = run.jobId !== undefined || run.scope?.occurrence !== undefined || run.seekingScope !== undefined;
  return mayBeJob || !(write.onlyPossible || (run.hasEditedCode && isLocalTest(write)));
}

/** Where commands need approval, one is changed only to carry an idempotency key. */
async function withinApprovals(
  { runtime }: Guard,
  context: ToolContext,
  call: OpenCall,
  place: CallContext,
  recognised: Recognised,
): Promise<Recognised> {
  const carriesOurKey = recognised.writes.some(({ key }) => key && key.own === undefined);
  if (!recognised.rewrite || carriesOurKey || !(await needsApproval(runtime, context).catch(() => true)))
    return recognised;
  return recognise(call, { ...place, mayRewrite: false }) ?? recognised;
}

async function pass(guard: Guard, run: AgentRun, call: OpenCall, recognised: Recognised): Promise<Passage> {
  // First, so that a store which these have found silent is not waited for again.
  await Promise.all([run.recording, run.seekingScope]);
  const ledger = await guard.ledger.get();
  const scope = await guard.scopeOf(ledger.store, run);
  await guard.noteScope(run);
  const writes = recognised.writes.filter((write) => isGuarded(run, write));
  if (writes.length === 0) {
    run.revision++;
    return { sent: [] };
  }
  const revisionOf = (count: number): string => `${run.runId}:${count}`;
  const revision = { before: revisionOf(run.revision), after: revisionOf(run.revision + 1) };
  const holder = { process: thisProcess(), runId: run.runId };
  const name = nameOfCall(writes);
  const meantAgain = run.meantAgain.has(name);

  const verdict = await passGate(ledger, { scope, writes, holder, revision, meantAgain }, guard.config());
  run.offeredAgain = !verdict.go && verdict.offersAgain ? name : undefined;
  if (!verdict.go) return { verdict: { block: true, blockReason: verdict.message }, sent: [] };
  run.revision++;
  const sent = verdict.permits.flatMap(({ ticket }, at) => (ticket ? [{ ticket, signs: writes[at]?.signs }] : []));
  const params = recognised.rewrite?.(
    recognised.writes.map((write) => verdict.permits[writes.indexOf(write)]?.key ?? ""),
  );
  if (params) Object.assign(call, { params, rewritten: true });
  return { verdict: params && { params }, sent };
}
