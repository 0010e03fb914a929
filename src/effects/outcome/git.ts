import type { CallResult, Outcome, Signs } from "../write.ts";
import { confirmed, findLine, linesOf, unknown, unlessErrorsHidden, wasCut, wouldShowSuccess } from "./evidence.ts";

/** A line of git's report: a flag, a summary, and the ref after `->`, or after `:` with --porcelain. */
const REPORT = /^ ?([ +*=!-]) (\[[a-z -]+\]|\w+\.{2,3}\w+) +(?:\S+ -> )?(\S+)/;
const PORCELAIN = /^([ +*=!-])\t\S*:(\S+)\t(\[[a-z -]+\]|\S+)/;

/** Git stopped before it sent a ref. */
const NOTHING_SENT =
  /^error: (src refspec .* does not match any|unknown (option|switch)|unable to delete '.*remote ref does not exist)|^fatal: (not a git repository|No configured push destination|The current branch .* has no upstream|The upstream branch of your current|You are not currently on a branch|Authentication failed|could not read (Username|Password)|repository '.*' not found|'.*' does not appear to be a git repository|invalid refspec|cannot change to|detected dubious ownership)|Could not resolve (host|proxy)|Permission denied \(publickey|Host key verification failed|^ssh: connect to host|Failed to connect to|^ERROR: (Repository not found|Permission to)|unable to access .*(error: 40[134]|SSL certificate problem)/;
/** Anything that a push which failed may print. */
const PUSH_TROUBLE = /^(fatal|error|remote|ssh|send-pack|To|Enumerating|Writing)\b/;
/** All that `| tail -3` leaves of a rejection. */
const REJECTION_HINT = /^hint: (Updates were rejected|See the 'Note about fast-forwards')/;
const LOST_REPLY =
  /remote end hung up|RPC failed|unexpected disconnect|remote failure|unable to access .*(Operation timed out|Recv failure|Empty reply|error: 5)/;

export function gitOutcome(signs: Signs, result: CallResult): Outcome {
  const lines = linesOf(result);
  const commit = typeof signs.commit === "string" ? signs.commit : undefined;
  const reports = pushReports(lines).filter((report) => isAbout(signs.ref, report));
  const updated = reports.findLast(({ flag }) => flag !== "!");
  const receipt = commit ?? /\.\.(\w+)$/.exec(updated?.summary ?? "")?.[1];
  if (result.ending === "succeeded" && signs.successShows) return confirmed(receipt);

  // With several remotes or rounds, a line about this ref may be another push's.
  const isOwn = !signs.refGoesElsewhere && !signs.repeats;
  const isOneRef = typeof signs.ref === "string" && !signs.ref.includes("*");
  const hint = findLine(lines, REJECTION_HINT);
  const rejected =
    reports.find(({ flag, summary }) => flag === "!" && summary.includes("rejected"))?.line ??
    (signs.isOnlyRef && signs.shellAlone ? hint : undefined);
  if (updated && isOwn && (isOneRef || !rejected)) return confirmed(receipt);
  const lost = findLine(lines, LOST_REPLY);
  if (wasCut(result) || lost) return unknown(result, lost);
  const isUpToDate = lines.includes("Everything up-to-date");
  const refusal = rejected ?? findLine(lines, NOTHING_SENT);
  if (refusal) {
    // Another command may fail in the same words, beside a push that went through in silence.
    const isPushSpeaking =
      rejected ||
      (signs.isLast && result.ending === "failed") ||
      wouldShowSuccess(signs, result) ||
      !(signs.workFollows || signs.looseWorkPrecedes);
    const mayHaveLanded = updated || (isUpToDate && !rejected) || !(isOwn || wouldShowSuccess(signs, result));
    return isPushSpeaking && !mayHaveLanded ? { is: "absent", reason: refusal } : unknown(result, refusal);
  }
  if (isUpToDate && signs.shellAlone && !signs.repeats) return confirmed(receipt);

  const failure = findLine(lines, /^(fatal|error): |^and the repository exists/) ?? hint;
  if (result.ending === "succeeded" && !failure)
    return updated ? confirmed(receipt) : unlessErrorsHidden(signs, confirmed(receipt));
  if (result.ending === "succeeded") return unknown(result, failure);
  // A push that fails always says so, and its words would end the output.
  const neverRan =
    signs.isLast &&
    signs.stderrShows &&
    signs.shellAfter &&
    result.exitCode !== undefined &&
    !findLine(lines, PUSH_TROUBLE);
  return neverRan ? { is: "absent", reason: "a command before the push failed" } : unknown(result, failure);
}

function isAbout(pushed: Signs[string], { ref, summary }: { ref: string; summary: string }): boolean {
  if (pushed === undefined || pushed === "refs/heads/*") return summary !== "[new tag]";
  if (pushed === "refs/tags/*") return summary === "[new tag]" || summary.includes("rejected");
  return [ref, `refs/heads/${ref}`, `refs/tags/${ref}`].includes(String(pushed));
}

/** `git fetch` and `git pull` report in the same form, under `From` where a push has `To`. */
function pushReports(lines: readonly string[]) {
  let isFetch = false;
  return lines.flatMap((line) => {
    if (/^(From|To) \S+$/.test(line)) isFetch = line.startsWith("From");
    const plain = REPORT.exec(line) ?? REPORT.exec(`  ${line}`);
    const porcelain = PORCELAIN.exec(line);
    const [flag, summary = "", ref = ""] = plain
      ? plain.slice(1)
      : porcelain
        ? [porcelain[1], porcelain[3], porcelain[2]]
        : [];
    return flag && !isFetch ? [{ flag, summary, ref, line: line.trim() }] : [];
  });
}
