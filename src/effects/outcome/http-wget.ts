import type { CallResult, Outcome } from "../write.ts";
import type { HttpSigns } from "./http-signs.ts";
import { absent, BODY_DROPPED, headStatuses, headsOutcome, unknown } from "./http-status.ts";

/** With `-S`, the status is on the next line. */
const RESPONSE = /request sent, awaiting response\.\.\. (?:\n {2}HTTP\/[\d.]+ )?(\d{3})?/g;
const NEVER_SENT =
  /^(Connecting to .{0,300} failed: |wget: unable to resolve host|Unable to establish SSL connection|ERROR: (cannot verify|The certificate)|BODY data file .{0,300} missing)/m;
/** It connected, and may have failed at any point after. */
const WRITE_FAILED = /Failed writing|Read error|No data received/;
const BAD_OPTIONS = 2;

/** wget retries and follows redirects unless told not to, so only its full log proves a failure. */
export function wgetOutcome(signs: HttpSigns, { output, exitCode, ending }: CallResult): Outcome | undefined {
  if (signs.exitCodeShows && exitCode === BAD_OPTIONS) return absent("wget refused its options");
  const chained = { ...signs, follows: true };
  if (signs.verbose) {
    const statuses = [...output.matchAll(RESPONSE)].map(([, status = 0]) => Number(status));
    if (statuses.length > 0) return headsOutcome(WRITE_FAILED.test(output) ? [0, ...statuses] : statuses, chained);
    if (NEVER_SENT.test(output) && !WRITE_FAILED.test(output)) return absent("wget could not send the request");
  } else if (signs.printsHead) {
    const outcome = headsOutcome(headStatuses(output, "  "), chained);
    if (outcome) return outcome.is === "absent" && signs.retries ? unknown("wget may have tried before") : outcome;
  }
  // A pipe may pass on only part of the log.
  if (/awaiting response\.\.\. 30[12]/.test(output)) return BODY_DROPPED;
  return signs.exitCodeShows && ending === "failed"
    ? unknown(`wget failed with code ${exitCode}, perhaps after sending`)
    : undefined;
}
