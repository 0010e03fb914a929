import { formatDuration } from "../config/duration.ts";
import { describeCause } from "../journal/causes.ts";
import type { FailureClass } from "../journal/event.ts";
import type { WireError } from "../protocols/protocol.ts";
import type { Alternative } from "./alternatives.ts";
import type { Attempt } from "./attempt.ts";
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

export function pass({ client, request }: Turn, attempt: Attempt, failure: Failure): void {
  if (request.streamed && failure.billed && !failure.mendable) client.deliverBroken(attempt);
  else client.deliver(attempt);
}

export function breakStream({ client }: Turn, failure: Failure): void {
  const message = `clawmend: the stream was interrupted by a server error: ${describeCause(failure.class, "en")}. Please try again.`;
  client.fail({ status: 502, code: "server_error", message });
}

export function handOver(turn: Turn, attempt: Attempt, failure: Failure, alternative: Alternative | undefined): void {
  if (alternative === "fallback") toNextCandidate(turn);
  else if (alternative === "fallback-after-restart") turn.client.fail(RESTART_ATTEMPT, NO_RETRY);
  else reportFailure(turn, attempt, failure, NOT_FINAL);
}

export function toNextCandidate({ client }: Turn): void {
  client.fail(NEXT_CANDIDATE);
}

export function giveUp(turn: Turn, attempt: Attempt, failure: Failure): void {
  // On a throttle OpenClaw would sleep through the wait, nine times over. A certificate has had only a few seconds.
  const final = turn.fromOpenClaw && failure.class !== "rate_limit" && failure.class !== "certificate";
  reportFailure(turn, attempt, failure, final ? FINAL : NOT_FINAL);
}

function reportFailure({ client, attempts }: Turn, attempt: Attempt, failure: Failure, ending: typeof NOT_FINAL): void {
  if (attempt.refused) {
    client.deliver(attempt, ending.headers);
    return;
  }
  const cause = describeCause(failure.class, "en") + (failure.code ? ` (${failure.code})` : "");
  const wait = failure.waitMs ? ` It asks for a wait of ${formatDuration(failure.waitMs)}.` : "";
  const message = `clawmend gave up after ${attempts} ${attempts === 1 ? "attempt" : "attempts"}: ${cause}.${wait}${ending.words}`;
  client.fail({ status: STATUS_OF[failure.class] ?? 502, code: `clawmend_${failure.class}`, message }, ending.headers);
}

/** A 400 ends a turn at once, but it would also disable a one-shot job for good. */
export function stop({ client, facts }: Turn, failure: Failure): void {
  const { headers, words } = facts?.unattended ? FINAL : NOT_FINAL;
  const message = `clawmend stopped a runaway: ${describeCause(failure.class, "en")}.${words}`;
  client.fail({ status: facts?.unattended ? 502 : 400, code: `clawmend_${failure.class}`, message }, headers);
}
