import { resolve } from "node:path";
import { formatDuration } from "../../config/duration.ts";
import { findHome } from "../../config/home.ts";
import { UsageError } from "../../config/usage-error.ts";
import { redact } from "../../journal/redact.ts";
import { messageOf } from "../../system/message-of.ts";
import type { Ledger } from "../ledger.ts";
import type { Ticket } from "../operation.ts";
import { follow } from "../settle.ts";
import { stayHeard } from "../upkeep.ts";
import type { Action, Ending } from "./action.ts";
import { checkOf } from "./check.ts";
import { claim, lookUp, type Request } from "./claim.ts";
import { wholeKey } from "./key.ts";
import { configuredSettleMs, validate } from "./options.ts";
import { type Recording, record, recordLate } from "./record.ts";
import { replay, replayReadOnly } from "./replay.ts";
import { withLedger } from "./shared-ledger.ts";
import type { CommonOptions, RunResult, Verdict } from "./types.ts";
import { verdictOf } from "./verdict.ts";

interface Run<Output> extends Request, Recording {
  action: Action<Output>;
  home: string;
  timeoutMs?: number;
}

/** Takes an action at most once per key. It rejects only for bad usage, before anything is run. */
export async function runAction<Output>(
  action: Action<Output>,
  options: CommonOptions,
  warn?: Recording["warn"],
): Promise<RunResult<Output>> {
  validate(options);
  const { settleMs, timeoutMs, signal } = options;
  const home = resolve(options.home ?? findHome());
  try {
    const defaultSettleMs = settleMs ?? (await configuredSettleMs(home));
    return await withLedger(home, async (ledger) => {
      const whole = await wholeKey(ledger.store, options);
      const check = checkOf(options, whole.key);
      return runWith(ledger, { ...whole, action, check, settleMs, defaultSettleMs, timeoutMs, signal, warn, home });
    });
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const replayed = !signal?.aborted && (await replayReadOnly(home, action, options).catch(() => undefined));
    if (replayed) return replayed;
    const reason = redact(messageOf(signal?.aborted ? signal.reason : error));
    return { is: "refused", cause: signal?.aborted ? "aborted" : "ledger", reason, key: options.key, ran: false };
  }
}

async function runWith<Output>(ledger: Ledger, run: Run<Output>): Promise<RunResult<Output>> {
  using _ = await stayHeard(ledger, run.warn);
  const claimed = await claim(ledger, run);
  if (claimed.is === "go") return attempt(ledger, run, claimed.ticket);
  const { operation } = claimed;
  const facts = { key: run.key, id: operation.id, ran: false };
  if (claimed.is === "other_action") {
    return { is: "refused", cause: "other_action", reason: `it was first used for: ${operation.summary}`, ...facts };
  }
  if (claimed.is === "unsure") {
    return { is: "unknown", reason: `it was found absent earlier, but now: ${redact(claimed.reason)}`, ...facts };
  }
  return replay(ledger.store, run.action, run.key, operation);
}

/** Never rejects: from here on, "nothing was run" would be untrue. */
async function attempt<Output>(ledger: Ledger, run: Run<Output>, ticket: Ticket): Promise<RunResult<Output>> {
  const ending = await perform(ledger, run, ticket);
  const { outcome, output, result, late } = ending;
  const verdict = await conclude(ledger, run, ticket, ending);
  // If this fails the operation stays unknown, and the caller has been told so.
  late?.then((end) => withLedger(run.home, (again) => recordLate(again, ticket, end))).catch(() => {});
  const outputLoss = result?.truncated ? "truncated" : undefined;
  return { ...verdict, key: run.key, id: ticket.id, ran: outcome.is !== "absent", output, outputLoss };
}

async function perform<Output>(ledger: Ledger, run: Run<Output>, ticket: Ticket): Promise<Ending<Output>> {
  const { action, key, signal, timeoutMs } = run;
  if (signal?.aborted) return { outcome: { is: "absent", reason: "it was stopped before it started" } };
  const limit = new AbortController();
  const timer = timeoutMs && setTimeout(() => limit.abort(timedOut(timeoutMs)), timeoutMs);
  const context = { key, signal: signal ? AbortSignal.any([signal, limit.signal]) : limit.signal };
  // A ledger that fails here is no reason to break off a write.
  const ending = await action.attempt(context, (senders) => follow(ledger, ticket, { senders }).catch(() => {}));
  clearTimeout(timer);
  return ending;
}

async function conclude<Output>(
  ledger: Ledger,
  run: Run<Output>,
  ticket: Ticket,
  ending: Ending<Output>,
): Promise<Verdict> {
  const { outcome, result, code } = ending;
  const reason = outcome.is === "confirmed" ? "" : redact(outcome.reason);
  try {
    const settled = await record(ledger, ticket, { outcome, result }, run);
    if (outcome.is === "absent") return { is: "not_started", reason, code };
    const mayLook = settled.state === "unknown" && !run.signal?.aborted;
    return verdictOf((mayLook && (await lookUp(ledger, ticket.id, run))) || settled, reason);
  } catch (error) {
    const unrecorded = redact(messageOf(error));
    if (outcome.is === "confirmed") return { is: "confirmed", by: "result", unrecorded };
    return { is: "unknown", reason: `${reason}; then the ledger could not be written: ${unrecorded}` };
  }
}

function timedOut(timeoutMs: number): DOMException {
  return new DOMException(`it timed out after ${formatDuration(timeoutMs)}`, "TimeoutError");
}
