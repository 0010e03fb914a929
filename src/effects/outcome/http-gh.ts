import type { CallResult, Outcome } from "../write.ts";
import { confirmed } from "./evidence.ts";
import { bodiesIn, receiptIn } from "./http-body.ts";
import { type HttpSigns, isAlone } from "./http-signs.ts";
import { ANOTHERS_ERROR, absent, agreed, statusOutcome, unknown } from "./http-status.ts";

const RESULT_URL = /^https?:\/\/\S+$/gm;
const STATUS = /(?:^|: |\()HTTP (\d{3})\b/gm;
const UNANSWERED = /Client\.Timeout|deadline exceeded|: (unexpected )?EOF$|connection reset|Something went wrong/m;
/** Errors that come before gh changes anything. */
const NEVER_STARTED =
  /^(unknown (flag|shorthand flag|command)|flag needs an argument|invalid argument|accepts .{0,20}arg|requires at least|must provide|Usage: {2}gh |To get started with GitHub CLI|could not add (label|to milestone)|no git remotes found|none of the git remotes|failed to run git: fatal: not a git|open \S+: no such file|a pull request for branch .{0,400} already exists|aborted: you must first push|no (open )?pull requests found|could not find any workflows|X Pull request \S+ is not mergeable)/m;
/** Errors that prove that the last request had no effect. */
const REFUSED =
  /error connecting to |dial tcp[^\n]{0,200}: (connection refused|no such host|i\/o timeout|network is unreachable)|TLS handshake timeout|x509: |(GraphQL|gh): (Could not resolve to|Resource not accessible|API rate limit|No commits between|Head sha can't be blank|.{0,80}(can't be blank|is too long|does not have the correct permissions|was submitted too quickly))|repository has disabled issues/;

export function ghOutcome(signs: HttpSigns, { output, ending }: CallResult): Outcome {
  const urls = output.match(RESULT_URL) ?? [];
  const receipt = urls.length === 1 ? urls[0] : receiptIn(bodiesIn(output, signs), signs);
  if (ending === "succeeded" && signs.successShows && !signs.repeats) return confirmed(receipt);

  const failure = failureIn(output, signs);
  const showsResult = urls.length > 0 || receipt !== undefined;
  if (!failure) {
    const isOurs = signs.printsResult && showsResult && (isAlone(signs) || signs.stderrShows);
    const failed = signs.exitCodeShows && ending === "failed";
    return isOurs && !failed ? confirmed(receipt) : unknown("gh showed neither a result nor a refusal");
  }
  // Among other commands the error is this one's only if the result that it would have printed is missing.
  const lacksResult = signs.printsResult && signs.stdoutShows && !showsResult && !/"(id|data)":/.test(output);
  return failure.is === "absent" && !isAlone(signs) && !(lacksResult && signs.stderrShows) ? ANOTHERS_ERROR : failure;
}

function failureIn(output: string, signs: HttpSigns): Outcome | undefined {
  const byStatus = agreed([...output.matchAll(STATUS)].map(([, status]) => statusOutcome(Number(status), signs)));
  if (byStatus?.is === "unknown") return byStatus;
  if (UNANSWERED.test(output)) return unknown("gh got no answer");
  if (NEVER_STARTED.test(output)) return absent("gh stopped before it changed anything");
  if (byStatus?.is !== "absent" && !REFUSED.test(output)) return undefined;
  if (signs.hasSteps) return unknown("gh failed, perhaps after its first change");
  return byStatus ?? absent("gh's request was refused, or never sent");
}
