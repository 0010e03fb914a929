import type { CallResult, Outcome, Signs } from "../write.ts";
import { confirmed, findLine, LOST_CONTACT, linesOf, unknown, wasCut } from "./evidence.ts";
import { failedToLoad } from "./script-start.ts";
import { printedLines } from "./shell.ts";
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
  /^\W{0,4}(error|fatal|failed|panic|traceback|exception)\b|\b(ERR!|Error:|ERROR\b)|^npm error|^make(\[\d+\])?: \*\*\*|^错误|(?<!\d )\bfailed[.!]?$|^失败|(?<![\d个] ?)失败[。！!]?$|发送失败/i;
/** What a program prints last when all went well. The first group is the receipt. */
const SUCCESS = new Map<unknown, RegExp>([
  ["openclaw", /Message ID: ?(\S+)/],
  ["docker", /: digest: (sha256:\w+)/],
  ["terraform", /^(Apply complete!.*)/],
  ["firebase", /(Deploy complete)!/],
  ["netlify", /(Deploy is live)!/],
  ["wrangler", /^Current Version ID: (\S+)/],
  ["cargo", /^ *Published (\S+ v\S+)/],
  ["helm", /^Release (\S+) has been upgraded/],
]);

/** An interpreter or a task runner has nothing by that name to run. */
const NO_SUCH_SCRIPT =
  /^\S*python[\d.]*: can't open file |^npm (error|ERR!) Missing script: |^make: \*\*\* No rule to make target '[^']*'\. /;

export function commandOutcome(signs: Signs, result: CallResult): Outcome {
  const lines = linesOf(result);
  const sign = SUCCESS.get(signs.shellProgram);
  const success = sign?.exec(findLine(lines, sign) ?? "")?.[1];
  const receipt = () => success ?? receiptIn(lines);
  if (result.ending === "succeeded" && signs.successShows) return confirmed(receipt());
  const failure = findLine(lines, FAILURE);
  // A line of success may be another command's, or that of one round of a loop.
  const isOwnSuccess = signs.shellAlone && !signs.repeats && !signs.opaque && !signs.exitCodeShows;
  if (success && isOwnSuccess) return confirmed(success);
  if (wasCut(result)) return unknown(result);

  const speaksForIt = !signs.repeats && !signs.workFollows && !signs.looseWorkPrecedes;
  const notLoaded = speaksForIt && failedToLoad(signs, printedLines(result));
  if (notLoaded) return { is: "absent", reason: notLoaded };
  const refusal = findLine(lines, REFUSED) ?? (signs.viaOpenclaw ? findLine(lines, MESSAGE_REFUSED) : undefined);
  if (result.ending === "succeeded" && !failure && !refusal) return confirmed(receipt());
  // Only as the first line, before the script could have done anything.
  const noScript = findLine(lines.filter((line) => line && !line.startsWith("npm warn")).slice(0, 1), NO_SUCH_SCRIPT);
  if (noScript && speaksForIt && signs.shellProgram && noScript.includes(String(signs.shellProgram)))
    return { is: "absent", reason: noScript };
  // A script may have written before one of its steps was refused.
  const isProof =
    refusal && speaksForIt && !signs.opaque && !success && !findLine(lines, LOST_CONTACT) && !findLine(lines, PROGRESS);
  return isProof ? { is: "absent", reason: refusal } : unknown(result, failure ?? refusal);
}

function receiptIn(lines: readonly string[]): string | undefined {
  const id = /"(?:message_?id|id)": ?"?([\w.@:-]+)/i;
  const url = /https:\/\/[^\s"'<>?#@]+(?=$|[\s"'<>?#])/;
  return id.exec(findLine(lines, id) ?? "")?.[1] ?? url.exec(lines.findLast((line) => url.test(line)) ?? "")?.[0];
}
