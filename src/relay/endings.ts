import { formatDuration } from "../config/duration.ts";
import { describeCause } from "../journal/causes.ts";
import type { FailureClass } from "../journal/event.ts";
import type { WireError } from "../protocols/protocol.ts";
import { type Alternative, alternativeTo } from "./alternatives.ts";
import type { Attempt } from "./attempt.ts";
import type { Setback } from "./attempt-loop.ts";
import type { Client } from "./client.ts";
import type { Course } from "./course.ts";
import type { Failure } from "./failure.ts";
import type { Turn } from "./turn.ts";

/** The official SDKs would otherwise repeat all of our attempts twice more. */
const NO_RETRY = { "x-should-retry": "false" };
const STATUS_OF: Partial<Record<FailureClass, number>> = { rate_limit: 429, overloaded: 503, stall: 504, timeout: 504 };

/** Names no cause: OpenClaw would retry on a word such as "overloaded" instead of moving on. */
const NEXT_CANDIDATE: WireError = {
  status: 400,
  code: "clawmend_next_candidate",
  message: "clawmend: please use the next candidate for this turn.",
};

const RESTART_ATTEMPT: WireError = {
  status: 502,
  code: "server_error",
  message: "clawmend: the provider had a server error. Please try again.",
};

/**
 * A wait longer than OpenClaw's 90 s of retries makes it skip them, and the error stays one for which a one-shot job is
 * run again. Its Ollama client reads the wait only from the message.
 */
const FINAL = { headers: { ...NO_RETRY, "retry-after": "120" }, words: " Retry after 120 seconds." };
const NOT_FINAL = { headers: NO_RETRY, words: "" };

/** OpenClaw asks again, or asks another model, after an ending of ours. Another client's next request may be new. */
export function endAsDecided(client: Client, turn: Turn, { handedTo }: Course): boolean {
  const runaway = turn.fromOpenClaw && turn.earlier?.endedBy === "stop" ? turn.earlier.failures.at(-1) : undefined;
  const isSkipped = handedTo && turn.laterCandidates?.includes(handedTo.model) && !turn.earlier;
  if (runaway) {
    turn.record("stop", turn.attempts, runaway);
    stop(client, turn, runaway);
  } else if (turn.earlier?.endedBy === "restart" || isSkipped) {
    turn.leaveBudget("hand_over");
    handOver(client, "fallback");
  } else {
    return false;
  }
  return true;
}

export function refuseSeveralChoices(client: Client, contract: string): void {
  const message = `clawmend: the contract "${contract}" checks one choice only, so the request was not sent on. Set n to 1.`;
  client.fail({ status: 400, code: "clawmend_several_choices", message });
}

/** Ends a request that no model has answered. */
export async function endInFailure(client: Client, turn: Turn, setback: Setback, hasContract: boolean): Promise<void> {
  const { attempt, failure, action } = setback;
  turn.record(action, attempt, failure);
  if (action === "pass") {
    turn.learnFromPass(failure);
    return pass(client, turn, setback, hasContract);
  }
  const alternative = action === "hand_over" ? alternativeTo(failure, turn) : undefined;
  turn.first.leaveBudget(alternative === "fallback-after-restart" ? "restart" : action);
  // The plugin reads the cause from the journal as soon as OpenClaw sees the error.
  await turn.relay.journal.flush();
  if (action === "break") breakStream(client, failure);
  else if (action === "stop") stop(client, turn, failure);
  else if (action !== "hand_over") giveUp(client, turn, attempt, failure);
  else if (alternative === "fallback" || alternative === "fallback-after-restart") handOver(client, alternative);
  else reportFailure(client, turn, attempt, failure, NOT_FINAL);
}

function pass(client: Client, turn: Turn, { attempt, failure }: Setback, hasContract: boolean): void {
  const isOtherShown = client.source !== undefined && client.source !== attempt;
  // What came before a provider's error has not met its contract.
  const isUnchecked = hasContract && failure.billed;
  // OpenClaw would hold a fallback's error against its own key, even by our name for it.
  if (turn !== turn.first) breakStream(client, { class: "server_error" });
  else if (isOtherShown || isUnchecked) reportFailure(client, turn, attempt, failure, NOT_FINAL);
  else if (turn.request.streamed && failure.billed) client.deliverBroken(attempt);
  else client.deliver(attempt);
}

function breakStream(client: Client, failure: Pick<Failure, "class">): void {
  const message = `clawmend: the stream was interrupted by a server error: ${describeCause(failure.class, "en")}. Please try again.`;
  client.fail({ status: 502, code: "server_error", message });
}

export function handOver(client: Client, alternative: Exclude<Alternative, "its-own">): void {
  if (alternative === "fallback") client.fail(NEXT_CANDIDATE);
  else client.fail(RESTART_ATTEMPT, NO_RETRY);
}

function giveUp(client: Client, turn: Turn, attempt: Attempt, failure: Failure): void {
  // On a throttle OpenClaw would sleep through the wait, nine times over. A certificate has had only a few seconds.
  const final = turn.fromOpenClaw && failure.class !== "rate_limit" && failure.class !== "certificate";
  reportFailure(client, turn, attempt, failure, final ? FINAL : NOT_FINAL);
}

function reportFailure(client: Client, turn: Turn, attempt: Attempt, failure: Failure, ending: typeof NOT_FINAL): void {
  // OpenClaw would hold another model's refusal against its own key.
  if (attempt.refused && turn === turn.first && client.source === undefined) {
    client.deliver(attempt, ending.headers);
    return;
  }
  const attempts = turn.attempts + turn.attemptsElsewhere;
  const cause = describeCause(failure.class, "en") + (failure.code ? ` (${failure.code})` : "");
  const wait = failure.waitMs ? ` It asks for a wait of ${formatDuration(failure.waitMs)}.` : "";
  const message = `clawmend gave up after ${attempts} ${attempts === 1 ? "attempt" : "attempts"}: ${cause}.${wait}${ending.words}`;
  client.fail({ status: STATUS_OF[failure.class] ?? 502, code: `clawmend_${failure.class}`, message }, ending.headers);
}

/** A 400 ends a turn at once, but it would also disable a one-shot job for good. */
function stop(client: Client, { facts }: Turn, failure: Failure): void {
  const { headers, words } = facts?.unattended ? FINAL : NOT_FINAL;
  const message = `clawmend stopped a runaway: ${describeCause(failure.class, "en")}.${words}`;
  client.fail({ status: facts?.unattended ? 502 : 400, code: `clawmend_${failure.class}`, message }, headers);
}
