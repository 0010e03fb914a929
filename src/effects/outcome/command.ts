import type { CallResult, Outcome, Signs } from "../write.ts";
import { confirmed, findLine, LOST_CONTACT, linesOf, unknown, wasCut } from "./evidence.ts";
import { MESSAGE_REFUSED } from "./tool.ts";

/** What a program says when it stops before it sends anything. */
const REFUSED = new RegExp(
  [
    /^usage: |unknown (option|flag|command|argument|shorthand flag)|unrecognized (option|arguments?)|unexpected argument|invalid (option|choice)/,
    /required (option|flag|argument)|missing required|arguments are required/,
    /not logged in|not authenticated|please (log ?in|login|authenticate)|must be logged in|no existing credentials|unable to locate credentials/,
    /no (access )?token (found|available)|token is not valid|authentication (required|failed)|requested access to the resource is denied/,
    /cannot connect to the docker daemon|an image does not exist locally|the connection to the server \S+ was refused|the path "[^"]*" does not exist/,
    /An error occurred \((AccessDenied|Validation|InvalidParameter|InvalidClientTokenId|ExpiredToken|MessageRejected)\w*\)|HTTPError: 40[013] /,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);
/** Signs that part of the work was done before the program stopped. */
const PROGRESS =
  /\b(created|configured|deleted|Pushed|Uploaded|Creation complete|Modifications complete|changed:)(\s|$)|^upload: /;
const FAILURE =
  /^\W{0,4}(error|fatal|failed|panic|traceback|exception)\b|\b(ERR!|Error:|ERROR\b)|^npm error|^make(\[\d+\])?: \*\*\*|^(错误|失败)|发送失败/i;
const SUCCESS =
  /Message ID: ?(\S+)|\bdigest: (sha256:\w+)|^(Apply complete!)|(Deploy complete!|Deploy is live!)|Current Version ID: (\S+)|^\s*Published (\S+ v\S+)/;

/** How a program that must succeed first says that it failed. */
const EARLIER_FAILURES: Record<string, RegExp> = {
  cd: /\bcd: (can't cd to |no such file or directory|.*: No such file or directory)/,
  git: /^(nothing to commit|nothing added to commit|no changes added to commit|fatal: pathspec )/,
  tsc: /\berror TS\d+: /,
  pytest: /^=* ?\d+ failed\b.* in [\d.]+s/,
};
const NOT_FOUND =
  /^(?:\S*sh: (?:line )?(?:\d+: )?(\S+): (?:command )?not found|zsh:(?:\d+:)? command not found: (\S+))$/;

export function commandOutcome(signs: Signs, result: CallResult): Outcome {
  const lines = linesOf(result);
  const success = SUCCESS.exec(findLine(lines, SUCCESS) ?? "")
    ?.slice(1)
    .find(Boolean);
  const receipt = () => success ?? receiptIn(lines);
  if (result.ending === "succeeded" && signs.successShows) return confirmed(receipt());
  const failure = findLine(lines, FAILURE);
  // A line of success may be another command's, or that of one round of a loop.
  if (success && !signs.repeats && !signs.opaque && !signs.isLast && !failure && !wasCut(result))
    return confirmed(success);
  if (wasCut(result)) return unknown(result);

  const refusal = findLine(lines, REFUSED) ?? (signs.viaOpenclaw ? findLine(lines, MESSAGE_REFUSED) : undefined);
  if (result.ending === "succeeded" && !failure && !refusal) return confirmed(receipt());
  // A script may have written before one of its steps was refused, and a later command's complaint is not this one's.
  const speaksForIt = !signs.opaque && !signs.repeats && (signs.isLast || signs.isOnlyProgram);
  const isProof = refusal && speaksForIt && !success && !findLine(lines, LOST_CONTACT) && !findLine(lines, PROGRESS);
  return isProof ? { is: "absent", reason: refusal } : unknown(result, failure ?? refusal);
}

/** Proof that the shell never ran the program: it is missing, or a command before it in an `&&` chain failed. */
export function neverStarted({ shellProgram, shellAfter, shellAlone }: Signs, result: CallResult): Outcome | undefined {
  if (typeof shellProgram !== "string" || wasCut(result) || !shellAlone) return undefined;
  const failed = result.ending === "failed";
  const before = String(shellAfter ?? "")
    .split(" ")
    .filter((program) => failed && program);
  const reason = linesOf(result).find((line) => {
    const missing = NOT_FOUND.exec(line)?.slice(1).find(Boolean)?.split("/").at(-1);
    if (missing) return missing === shellProgram || (result.exitCode === 127 && before.includes(missing));
    return false;
  });
  const lastLines = linesOf(result)
    .filter((line) => line && !/^\(?Command exited with code/.test(line))
    .slice(-1);
  const stopped = before.flatMap((program) =>
    Object.hasOwn(EARLIER_FAILURES, program) ? (findLine(lastLines, EARLIER_FAILURES[program] as RegExp) ?? []) : [],
  );
  const proof = reason ?? stopped[0];
  return proof ? { is: "absent", reason: proof } : undefined;
}

function receiptIn(lines: readonly string[]): string | undefined {
  const id = /"(?:message_?id|id)": ?"?([\w.@:-]+)/i;
  const url = /https:\/\/[^\s"'<>?#@]+(?=$|[\s"'<>?#])/;
  return id.exec(findLine(lines, id) ?? "")?.[1] ?? url.exec(lines.findLast((line) => url.test(line)) ?? "")?.[0];
}
