import type { CallResult, Outcome } from "../write.ts";
import { bodiesIn, confirmedWith } from "./http-body.ts";
import type { HttpSigns } from "./http-signs.ts";
import { absent, agreed, statusOutcome, unknown } from "./http-status.ts";

const RESULT_URL = /^https?:\/\/\S+$/gm;
const STATUS = /(?:^|: |\()HTTP (\d{3})\b/gm;
/** Errors that come before gh changes anything. */
const NEVER_STARTED =
  /^(unknown (flag|shorthand flag|command)|flag needs an argument|invalid argument|accepts .{0,20}arg|requires at least|must provide|Usage: {2}gh |To get started with GitHub CLI|could not add (label|to milestone)|no git remotes found|none of the git remotes|failed to run git: fatal: not a git|open \S+: no such file|a pull request for branch .{0,400} already exists|aborted: you must first push|no (open )?pull requests found|could not find any workflows|X Pull request \S+ is not mergeable)/m;
/** Errors that prove that the last request had no effect. */
const REFUSED =
  /error connecting to |dial tcp[^\n]{0,200}: (connection refused|no such host|i\/o timeout|network is unreachable)|TLS handshake timeout|x509: |(GraphQL|gh): (Could not resolve to|Resource not accessible|API rate limit|No commits between|Head sha can't be blank|.{0,80}(can't be blank|is too long|does not have the correct permissions|was submitted too quickly))|repository has disabled issues/;

export function ghOutcome(signs: HttpSigns, { output, ending }: CallResult): Outcome {
  const urls = output.match(RESULT_URL) ?? [];
  const bodies = bodiesIn(output, signs);
  const confirmed: Outcome = urls.length === 1 ? { is: "confirmed", receipt: urls[0] } : confirmedWith(bodies, signs);
  if (ending === "succeeded" && signs.successShows && !signs.repeats) return confirmed;

  const failure = failureIn(output, signs);
  const showsResult = urls.length > 0 || (confirmed.is === "confirmed" && confirmed.receipt !== undefined);
  if (!failure) {
    const isOwn =
      signs.printsResult && showsResult && signs.stderrShows && !(signs.exitCodeShows && ending === "failed");
    return isOwn ? confirmed : unknown("gh showed neither a result nor a refusal");
  }
  // Among other commands the error is this one's only if the result that it would have printed is missing.
  const isOurs = signs.exitCodeShows || (signs.printsResult && signs.stdoutShows && signs.stderrShows && !showsResult);
  return failure.is === "absent" && !isOurs ? unknown("gh reported an error that may be another command's") : failure;
}

function failureIn(output: string, signs: HttpSigns): Outcome | undefined {
  const byStatus = agreed([...output.matchAll(STATUS)].map(([, status]) => statusOutcome(Number(status), signs)));
  if (byStatus?.is === "unknown") return byStatus;
  if (/Client\.Timeout|deadline exceeded|: EOF$|connection reset|Something went wrong/m.test(output))
    return unknown("gh got no answer");
  if (NEVER_STARTED.test(output)) return absent("gh stopped before it changed anything");
  const refusal =
    byStatus?.is === "absent"
      ? byStatus
      : REFUSED.test(output)
        ? absent("gh's request was refused, or never sent")
        : undefined;
  return refusal && signs.hasSteps ? unknown("gh failed, perhaps after its first change") : refusal;
}
