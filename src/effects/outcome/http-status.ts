import type { Outcome } from "../write.ts";
import { type HttpSigns, isAlone } from "./http-signs.ts";

export const CONFIRMED: Outcome = { is: "confirmed" };
export const absent = (reason: string): Outcome => ({ is: "absent", reason });
export const unknown = (reason: string): Outcome => ({ is: "unknown", reason });

export const ANOTHERS_ERROR = unknown("the output shows an error that may be another request's");

/** A timeout, a conflict with what may be our own first try, a replayed early request, and a closed connection. */
const INCONCLUSIVE = new Set([408, 409, 425, 499]);
const NOT_FOLLOWED = new Set([301, 307, 308]);

export const BODY_DROPPED = unknown("a redirect may have turned it into a GET");

/** Elsewhere a 302 leads to a login or a new address as often as to a result. */
export function answersByRedirect({ service }: HttpSigns): boolean {
  return service === "apps-script";
}

/** What the status of the first response to a request proves. */
export function statusOutcome(status: number, signs: HttpSigns): Outcome {
  if ((status >= 200 && status < 300) || status === 303 || (status === 302 && answersByRedirect(signs)))
    return CONFIRMED;
  if (NOT_FOLLOWED.has(status)) return absent(`HTTP ${status} sent it elsewhere, and was not followed`);
  if (status >= 400 && status < 500 && !INCONCLUSIVE.has(status)) return absent(`refused with HTTP ${status}`);
  return unknown(status < 200 ? "no response came" : `HTTP ${status} does not say whether it took effect`);
}

/** What the last status proves, when redirects may have come before it. */
export function lastStatusOutcome(status: number, signs: HttpSigns, redirected = signs.follows): Outcome {
  const isSuccess = status >= 200 && status < 300;
  return redirected && !isSuccess
    ? unknown("it failed after what may have been a redirect")
    : statusOutcome(status, signs);
}

/** What every status in turn proves of one request. 0 stands for a try that got no response. */
function chainOutcome(statuses: readonly number[], signs: HttpSigns): Outcome | undefined {
  // After these the method may change to GET, so the success that follows is not the write's.
  const moved = statuses.findIndex((status) => status === 301 || status === 302);
  const outcomes = statuses.map((status) => statusOutcome(status, signs));
  const succeeded = outcomes.findIndex(({ is }) => is === "confirmed");
  if (succeeded < 0) return agreed(outcomes);
  return moved >= 0 && moved < succeeded ? BODY_DROPPED : CONFIRMED;
}

/** For several results, any of which may be the write's. */
export function agreed(outcomes: readonly Outcome[]): Outcome | undefined {
  const [first] = outcomes;
  if (outcomes.every(({ is }) => is === first?.is)) return first;
  return (
    outcomes.find(({ is }) => is === "unknown") ?? unknown("some of the call's requests succeeded, and others failed")
  );
}

/** The final statuses among the response heads that a call printed, each after `prefix`. */
export function headStatuses(output: string, prefix: "" | "< " | "  "): number[] {
  const lines = output.matchAll(
    new RegExp(`${prefix && "^"}${prefix}HTTP/[\\d.]{1,3} ([2-5]\\d\\d)\\b(?! Connection established)`, "gim"),
  );
  return [...lines].map(([, status]) => Number(status));
}

/** One outcome from printed heads: those of one request if nothing else ran, and otherwise anybody's. */
export function headsOutcome(statuses: readonly number[], signs: HttpSigns): Outcome | undefined {
  // A redirect that was followed, with no head after it, led to a request that got no response.
  const all = signs.follows && NOT_FOLLOWED.has(statuses.at(-1) ?? 0) ? [...statuses, 0] : statuses;
  if (isAlone(signs) && (signs.follows || signs.retries)) return chainOutcome(all, signs);
  return agreed(all.map((status) => statusOutcome(status, signs)));
}
