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

export function pass({ client, request }: Turn, attempt: Attempt, failure: Failure): void {
  if (request.streamed && failure.billed && !failure.mendable) client.deliverBroken(attempt);
  else client.deliver(attempt);
}

export function breakStream({ client }: Turn, failure: Failure): void {
  const message = `clawmend: the stream was interrupted by a server error: ${describeCause(failure.class, "en")}. Please try again.`;
  client.fail({ status: 502, code: "server_error", message });
}

export function handOver(turn: Turn, attempt: Attempt, failure: Failure, alternative: Alternative | undefined): void {
  if (alternative === "fallback") turn.client.fail(NEXT_CANDIDATE);
  else giveUp(turn, attempt, failure);
}

export function giveUp({ client, attempts }: Turn, attempt: Attempt, failure: Failure): void {
  if (attempt.refused) {
    client.deliver(attempt, NO_RETRY);
    return;
  }
  const cause = describeCause(failure.class, "en") + (failure.code ? ` (${failure.code})` : "");
  const wait = failure.waitMs ? ` It asks for a wait of ${formatDuration(failure.waitMs)}.` : "";
  const message = `clawmend gave up after ${attempts} ${attempts === 1 ? "attempt" : "attempts"}: ${cause}.${wait}`;
  client.fail({ status: STATUS_OF[failure.class] ?? 502, code: `clawmend_${failure.class}`, message }, NO_RETRY);
}

/** A 400 ends a turn at once, but it would also disable a one-shot job for good. */
export function stop({ client, facts }: Turn, failure: Failure): void {
  const message = `clawmend stopped a runaway: ${describeCause(failure.class, "en")}.`;
  client.fail({ status: facts?.unattended ? 502 : 400, code: `clawmend_${failure.class}`, message }, NO_RETRY);
}
