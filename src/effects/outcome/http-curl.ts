import type { CallResult, Outcome } from "../write.ts";
import { wasCut } from "./evidence.ts";
import { type Report, reportsIn } from "./http-report.ts";
import { type HttpSigns, isAlone } from "./http-signs.ts";
import {
  ANOTHERS_ERROR,
  absent,
  agreed,
  answersByRedirect,
  BODY_DROPPED,
  CONFIRMED,
  headStatuses,
  headsOutcome,
  lastStatusOutcome,
  unknown,
} from "./http-status.ts";
import { writtenStatuses } from "./http-write-out.ts";

/** Exit codes that come before a request is sent. */
const NEVER_SENT = new Map([
  [3, "the URL is malformed"],
  [5, "the proxy's name could not be resolved"],
  [6, "the host's name could not be resolved"],
  [7, "no connection could be made"],
  [35, "the TLS handshake failed"],
  [51, "the server's certificate was refused"],
  [58, "the client certificate could not be used"],
  [60, "the server's certificate was refused"],
  [64, "the server offers no TLS"],
  [67, "the login was refused"],
  [77, "the CA certificates could not be read"],
]);
const CONNECT_TIMEOUT = /^(Failed to connect|Connection timed? ?out|Resolving timed out|SSL connection timeout)/;
const ERROR_LINE = /curl: \((\d{1,3})\) ([^\n]*)/g;
const BAD_OPTIONS = 2;
const UNREADABLE_FILE = 26;
/** It follows a bad option and a file that cannot be read. */
const USAGE_HINT = /^curl: try 'curl --help'/m;

/** What curl shows of the request, short of its body. Undefined if that is nothing. */
export function curlOutcome(signs: HttpSigns, result: CallResult): Outcome | undefined {
  const reports = reportsIn(result.output, signs);
  const isComplete = reports.length === signs.transfers;
  if (signs.hasRounds && reports.length > 0 && !isComplete) return unknown("not every round of the loop reported");
  const own = isComplete ? reports.filter((_, at) => at === (signs.transfer ?? at)) : reports;
  const failure = failureOf(signs, result);
  // The heads tell which kind of redirect it was.
  if (own.some(({ redirects }) => redirects > 0) && isAlone(signs) && (signs.printsHead || signs.verbose))
    return shownOutcome(signs, result, failure);
  return agreed(own.map((report) => reportOutcome(report, signs, failure))) ?? shownOutcome(signs, result, failure);
}

/** Whether curl stopped at its arguments, before any try. */
export function curlNeverStarted(signs: HttpSigns, { exitCode, output }: CallResult): boolean {
  if (signs.exitCodeShows) return exitCode === BAD_OPTIONS || (exitCode === UNREADABLE_FILE && USAGE_HINT.test(output));
  return (
    isAlone(signs) &&
    USAGE_HINT.test(output) &&
    reportsIn(output, signs).every(({ status }) => status === 0) &&
    !output.includes("{")
  );
}

function reportOutcome({ status, sent, redirects, keptBody }: Report, signs: HttpSigns, failure?: Outcome): Outcome {
  if (redirects > 0 && !keptBody && !answersByRedirect(signs)) return BODY_DROPPED;
  if (status >= 200 || redirects > 0) return lastStatusOutcome(status, signs, redirects > 0);
  if (!sent && !signs.miscountsBytes) return failure?.is === "absent" ? failure : absent("curl sent nothing");
  // The bytes may have been a proxy's CONNECT.
  return failure ?? unknown("no response came");
}

function shownOutcome(signs: HttpSigns, result: CallResult, failure?: Outcome): Outcome | undefined {
  const { output, ending } = result;
  const heads = signs.verbose ? headStatuses(output, "< ") : signs.printsHead ? headStatuses(output, "") : [];
  const written = writtenStatuses(signs, output);
  const succeeded = signs.successShows && ending === "succeeded";
  // Unlike `-w`, a request that got no response prints no head, and leaves only those of the others.
  const headsAreOurs =
    isAlone(signs) || (!failure && !signs.repeats && (succeeded || (signs.printsErrors && signs.stdoutShows)));
  const byHeads = headsAreOurs ? headsOutcome(heads, signs) : undefined;
  if (byHeads) return byHeads.is === "absent" && failure?.is === "unknown" && !signs.failsOnStatus ? failure : byHeads;

  const byWritten = agreed(written.map((status) => lastStatusOutcome(status, signs)));
  if (written.some((status) => status > 0)) return byWritten;
  if (failure?.is === "absent" && signs.follows) return unknown("it failed after what may have been a redirect");
  if (failure || byWritten) return failure ?? byWritten;
  if (heads.length > 0) return unknown("the status that shows may be another request's");
  return signs.plain && succeeded ? CONFIRMED : undefined;
}

function failureOf(signs: HttpSigns, result: CallResult): Outcome | undefined {
  const { output, exitCode } = result;
  const lines = [...output.matchAll(ERROR_LINE)].map(([, code, message = ""]) => ({ code: Number(code), message }));
  if (signs.exitCodeShows && !wasCut(result)) {
    const message = lines.findLast(({ code }) => code === exitCode)?.message ?? "";
    return exitCode ? errorOutcome(exitCode, message, signs) : undefined;
  }
  const judged = agreed(lines.map(({ code, message }) => errorOutcome(code, message, signs)));
  return judged?.is === "absent" && !(isAlone(signs) && signs.printsErrors) ? ANOTHERS_ERROR : judged;
}

function errorOutcome(code: number, message: string, signs: HttpSigns): Outcome {
  const status = code === 22 ? /returned error: (\d{3})/.exec(message)?.[1] : undefined;
  if (status) return lastStatusOutcome(Number(status), signs);
  if (code === UNREADABLE_FILE && message.startsWith("Failed to open"))
    return absent("curl could not read the file to send");
  if (code === 28 && CONNECT_TIMEOUT.test(message)) return absent("no connection was made in time");
  if (signs.plain && /^(RCPT|MAIL) failed: 5/.test(message)) return absent("the mail server refused it");
  const reason = NEVER_SENT.get(code);
  return reason ? absent(reason) : unknown(`curl failed with code ${code}, perhaps after sending`);
}
