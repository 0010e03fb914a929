import type { EventDetail } from "../journal/event.ts";
import type { Attempt } from "./attempt.ts";
import type { UpstreamRequest } from "./upstream.ts";

const BYTES_PER_TOKEN = 4;

export function estimateTokens(bytes = 0): number {
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}

/** Sees that each attempt of a turn is counted once. */
export class Costs {
  readonly #uncounted = new Map<number, Attempt>();
  /** Races whose journal line has counted the loser's input already. */
  #races = 0;

  add(number: number, attempt: Attempt): void {
    this.#uncounted.set(number, attempt);
  }

  addRace(): void {
    this.#races++;
  }

  /** The numbers of the attempts that cost something and have not been counted. */
  get owing(): number[] {
    return [...this.#uncounted].filter(([, { check }]) => check.progress > 0).map(([number]) => number);
  }

  take(number: number, sent: UpstreamRequest, wasDropped: boolean): EventDetail["tokens"] {
    const attempt = this.#uncounted.get(number);
    if (!attempt) return undefined;
    this.#uncounted.delete(number);
    const cost = costOf(attempt, sent);
    if (!wasDropped || this.#races === 0) return cost;
    this.#races--;
    return cost && { ...cost, input: 0 };
  }
}

/** An attempt that the provider refused, or never began, costs nothing. */
function costOf(attempt: Attempt, sent: UpstreamRequest): EventDetail["tokens"] {
  if (attempt.tokens) return attempt.tokens;
  if (attempt.check.progress === 0) return undefined;
  const { text, calls } = attempt.reply();
  const written = calls.reduce((bytes, call) => bytes + Buffer.byteLength(call.argumentsText), Buffer.byteLength(text));
  return { input: estimateTokens(sent.body?.length), output: estimateTokens(written), estimated: true };
}
