import { stripVTControlCharacters } from "node:util";
import type { CallResult, Outcome, Signs } from "../write.ts";
import { wasCut } from "./evidence.ts";
import { acceptedOutcome, bodiesIn, errorOutcome } from "./http-body.ts";
import { curlNeverStarted, curlOutcome } from "./http-curl.ts";
import { ghOutcome } from "./http-gh.ts";
import { httpieOutcome } from "./http-httpie.ts";
import { reportsIn, textOfTransfer } from "./http-report.ts";
import { type HttpSigns, isAlone } from "./http-signs.ts";
import { ANOTHERS_ERROR, absent, unknown } from "./http-status.ts";
import { wgetOutcome } from "./http-wget.ts";

const PROGRESS_METER = /^ {2}% Total .*$|^ {20,40}Dload {2}Upload .*$|\r[ \d]{3} [ \d.:kMG-]{70,76}/gm;

export function httpOutcome(given: Signs, call: CallResult): Outcome {
  const signs: HttpSigns = given;
  const result = { ...call, output: stripVTControlCharacters(call.output).replace(PROGRESS_METER, "") };
  if (wasCut(result)) return cutOutcome(signs, result);
  if (signs.reader !== "curl") return outcomeOf(signs, result);
  if (curlNeverStarted(signs, result)) return absent("curl stopped at its arguments");
  const outcome = outcomeOf(signs, result);
  return outcome.is === "absent" && signs.retries ? unknown("curl may have tried before") : outcome;
}

/** A success that was printed before the cut stands, if it is surely this request's and no other round may have begun. */
function cutOutcome(signs: HttpSigns, result: CallResult): Outcome {
  const isReported = reportsIn(result.output, signs).length === (signs.transfers ?? 1);
  const isOurs = isReported || isAlone(signs) || (signs.reader === "gh" && signs.shellAlone);
  const outcome = isOurs && !signs.repeats ? outcomeOf(signs, result) : undefined;
  return outcome?.is === "confirmed" ? outcome : unknown("the call was cut off before it ended");
}

function outcomeOf(signs: HttpSigns, result: CallResult): Outcome {
  if (signs.reader === "gh") return ghOutcome(signs, result);
  const readStatus = signs.reader === "wget" ? wgetOutcome : signs.reader === "httpie" ? httpieOutcome : curlOutcome;
  const byStatus = readStatus(signs, result);
  if (byStatus && byStatus.is !== "confirmed") return byStatus;

  const bodies = bodiesIn(textOfTransfer(result.output, signs), signs);
  // A curl that would have printed an error, and did not, succeeded.
  const showsSuccess = signs.successShows || (isAlone(signs) && signs.printsErrors && !signs.tag && bodies.text.trim());
  const succeeded = showsSuccess && result.ending === "succeeded" && !signs.repeats;
  if (byStatus || (succeeded && (signs.failsOnStatus || signs.reader === "wget")))
    return acceptedOutcome(bodies, signs);

  const error = errorOutcome(bodies, signs);
  if (error) return error.is === "absent" && !succeeded && !isAlone(signs) ? ANOTHERS_ERROR : error;
  // Where the exit code is lost, as in a pipe, only a response shows that the request was made.
  const mayBeOurs =
    !signs.bodyDiverted && (isAlone(signs) || (!signs.tag && !signs.amongOthers && result.ending === "succeeded"));
  const isAnswered = mayBeOurs && bodies.objects.length > 0 && (!signs.repeats || signs.printsErrors);
  return succeeded || isAnswered
    ? acceptedOutcome(bodies, signs)
    : unknown("the call does not show how the request ended");
}
