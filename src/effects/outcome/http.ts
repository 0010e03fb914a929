import type { CallResult, Outcome, Signs } from "../write.ts";
import { acceptedOutcome, bodiesIn, errorOutcome } from "./http-body.ts";
import { curlOutcome } from "./http-curl.ts";
import { ghOutcome } from "./http-gh.ts";
import { httpieOutcome } from "./http-httpie.ts";
import { withoutReports } from "./http-report.ts";
import type { HttpSigns } from "./http-signs.ts";
import { unknown } from "./http-status.ts";
import { wgetOutcome } from "./http-wget.ts";

const STATUS_READERS = { curl: curlOutcome, wget: wgetOutcome, httpie: httpieOutcome };
/** Colours, and curl's progress meter. */
const NOISE =
  /\p{Cc}\[[\d;]*m|^ +% Total .*$|^ +Dload +Upload .*$|\r *\d+ +[\d.]+[kMG]? +\d+ +[\d.]+[kMG]? [ \d.:kMG-]{40,60}/gmu;

export function httpOutcome(given: Signs, call: CallResult): Outcome {
  const signs: HttpSigns = given;
  const result = { ...call, output: call.output.replace(NOISE, "") };
  const outcome = signs.reader === "gh" ? ghOutcome(signs, result) : transferOutcome(signs, result);
  // A success that was printed before the cut stands, unless another round may have been under way.
  if (call.ending === "cut" && (outcome.is !== "confirmed" || signs.repeats)) return unknown("the call was cut off");
  const wasRetried = signs.reader === "curl" && signs.retries && call.exitCode !== 2;
  return outcome.is === "absent" && wasRetried ? unknown("curl may have tried before") : outcome;
}

function transferOutcome(signs: HttpSigns, result: CallResult): Outcome {
  const byStatus = STATUS_READERS[signs.reader === "wget" || signs.reader === "httpie" ? signs.reader : "curl"](
    signs,
    result,
  );
  if (byStatus && byStatus.is !== "confirmed") return byStatus;
  const bodies = bodiesIn(withoutReports(result.output), signs);
  const succeeded = signs.successShows && result.ending === "succeeded" && !signs.repeats;
  const checksStatus = signs.failsOnStatus || signs.reader === "wget";
  if (byStatus || (succeeded && checksStatus)) return acceptedOutcome(bodies, signs);

  const error = errorOutcome(bodies, signs);
  if (error) return error;
  // Where the exit code is lost, as in a pipe, only a response shows that the request was made.
  const answered =
    !signs.tag &&
    !signs.bodyDiverted &&
    bodies.objects.length > 0 &&
    !(signs.exitCodeShows && result.ending === "failed");
  return succeeded || answered
    ? acceptedOutcome(bodies, signs)
    : unknown("the call does not show how the request ended");
}
