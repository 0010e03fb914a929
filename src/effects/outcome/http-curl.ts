import type { CallResult, Outcome } from "../write.ts";
import { type Report, reportsIn } from "./http-report.ts";
import type { HttpSigns } from "./http-signs.ts";
import { absent, agreed, CONFIRMED, headStatuses, headsOutcome, lastStatusOutcome, unknown } from "./http-status.ts";

/** Exit codes that come before any request, even the first. */
const NEVER_STARTED = new Map([
  [2, "curl refused its options"],
  [127, "curl was not found"],
]);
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
const UNREADABLE_FILE =
  /^curl: (\(26\) Failed to open|option \S+: error encountered when reading a file|(cannot|Can't) open ')/m;
const ERROR_LINE = /curl: \((\d{1,3})\) ([^\n]*)/g;

/** What curl shows of the request, short of its body. Undefined if that is nothing. */
export function curlOutcome(signs: HttpSigns, result: CallResult): Outcome | undefined {
  const reports = signs.tag ? reportsIn(result.output, signs.tag) : [];
  const own = reports.length === signs.transfers ? reports.filter((_, at) => at === signs.transfer) : reports;
  const failure = failureOf(signs, result);
  const shown =
    own.length > 0
      ? agreed(own.map((report) => reportOutcome(report, signs, failure)))
      : shownOutcome(signs, result, failure);
  const started = own.length > 0 || !NEVER_STARTED.has(result.exitCode ?? 0) || !signs.exitCodeShows;
  if (!started) return absent(NEVER_STARTED.get(result.exitCode ?? 0) ?? "");
  return shown;
}

function reportOutcome({ status, sentBytes, redirects }: Report, signs: HttpSigns, failure?: Outcome): Outcome {
  if (status >= 200 || redirects > 0) return lastStatusOutcome(status, signs, redirects > 0);
  if (sentBytes === 0 && !signs.miscountsBytes) return failure?.is === "absent" ? failure : absent("curl sent nothing");
  // The bytes may have been a proxy's CONNECT.
  return signs.exitCodeShows && failure ? failure : unknown("the request was sent, and no response came");
}

function shownOutcome(signs: HttpSigns, result: CallResult, failure?: Outcome): Outcome | undefined {
  const { output } = result;
  const heads = signs.verbose ? headStatuses(output, "< ") : signs.printsHead ? headStatuses(output, "") : [];
  const written = writtenStatuses(signs, output);
  const byStatus = headsOutcome(heads, signs) ?? agreed(written.map((status) => lastStatusOutcome(status, signs)));
  const isUnanswered = heads.length === 0 && written.every((status) => status === 0);
  const unsent =
    signs.follows && failure?.is === "absent" ? unknown("it failed after what may have been a redirect") : failure;
  if (isUnanswered)
    return (
      unsent ?? byStatus ?? (signs.plain && signs.successShows && result.ending === "succeeded" ? CONFIRMED : undefined)
    );
  // A request that got no response prints no head, and leaves only those of the others.
  const lacksOwn = written.length === 0 && failure !== undefined && !signs.exitCodeShows;
  const isSeen = signs.verbose || signs.stdoutShows || !output.trim().includes("\n");
  if (lacksOwn || (byStatus?.is === "absent" && !isSeen))
    return unknown("the status that shows may be another request's");
  return byStatus;
}

/** The statuses that the caller's own `-w` printed. */
function writtenStatuses({ statusFormat, exitCodeShows, repeats, stdoutShows }: HttpSigns, output: string): number[] {
  if (statusFormat === undefined) return [];
  const [before = "", after = ""] = statusFormat.split("%{http_code}").map(patternOf);
  // A status that follows a body directly is the end of that line.
  const pattern = new RegExp(
    `${before.replace(/^\n/, stdoutShows ? "^" : "")}(000|[1-5]\\d\\d)${after || "\\r?$"}`,
    "gm",
  );
  const statuses = [...output.matchAll(pattern)].map(([, status]) => Number(status));
  return exitCodeShows && stdoutShows && !repeats ? statuses.slice(-1) : statuses;
}

/** Only the text next to the status is matched, which keeps the search linear. */
function patternOf(format: string, at: number): string {
  const pieces = format.replaceAll("\\t", "\t").split(/%\{\w+\}/);
  const text = (at === 0 ? pieces.at(-1) : pieces[0]) ?? "";
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

function failureOf(signs: HttpSigns, { output, exitCode, ending }: CallResult): Outcome | undefined {
  const lines = [...output.matchAll(ERROR_LINE)].map(([, code, message = ""]) => ({ code: Number(code), message }));
  if (signs.exitCodeShows && ending !== "cut") {
    if (!exitCode) return undefined;
    if (exitCode === 26 && UNREADABLE_FILE.test(output)) return absent("curl could not read the file to send");
    return errorOutcome(exitCode, lines.findLast(({ code }) => code === exitCode)?.message ?? "", signs);
  }
  const judged = agreed(lines.map(({ code, message }) => errorOutcome(code, message, signs)));
  // The line may be another curl's, unless it names our host and no response shows beside it.
  const isOurs =
    signs.printsErrors &&
    !signs.amongOthers &&
    !/[{<]/.test(output) &&
    lines.every(({ message }) => message.split(/[ ']/).includes(signs.host ?? "\n"));
  return judged?.is === "absent" && !isOurs ? unknown("curl reported an error that may be another request's") : judged;
}

function errorOutcome(code: number, message: string, signs: HttpSigns): Outcome {
  const status = code === 22 ? /returned error: (\d{3})/.exec(message)?.[1] : undefined;
  if (status) return lastStatusOutcome(Number(status), signs);
  if (code === 28 && CONNECT_TIMEOUT.test(message)) return absent("no connection was made in time");
  if (signs.plain && /^(RCPT|MAIL) failed: 5/.test(message)) return absent("the mail server refused it");
  const reason = NEVER_SENT.get(code);
  return reason ? absent(reason) : unknown(`curl failed with code ${code}, perhaps after sending`);
}
