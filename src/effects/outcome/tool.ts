import { asObject, isObject, type JsonObject, parseJson } from "../../protocols/json.ts";
import type { CallResult, Outcome, Signs } from "../write.ts";
import { confirmed, findLine, LOST_CONTACT, linesOf, unknown } from "./evidence.ts";

/** The call was turned away before the tool did anything. */
const INVALID_CALL =
  /MCP error -3260[012]\b|"code": ?-3260[012]\b|Validation failed for tool|Input validation error|validation errors? for \w+Arguments|Invalid arguments for tool|^(Error: )?(Unknown tool|Tool \S+ not found)/i;
/** The service answered that it would not do it. */
const REFUSED =
  /\b(40[0134]|422|429)\b[ :(-]{1,3}(Bad Request|Unauthorized|Forbidden|Not Found|Unprocessable|Validation Failed|Too Many Requests)|\b(status|status code|HTTP)[ :]{1,2}(40[0134]|422|429)\b|Bad credentials|\b(channel_not_found|not_in_channel|invalid_auth|not_authed|missing_scope)\b|missing required (parameter|argument|field)/i;
export const MESSAGE_REFUSED =
  /Unknown (target|channel)\b|Ambiguous target|Channel is (required|unavailable)|requires a target|Cross-context messaging denied|\b(message|target|to) required\b|chat not found|bot was blocked by the user|Missing (Access|Permissions)|Unsupported (message )?action|not supported for (channel|provider)/i;
const PARTLY_DONE = /partial|sentBeforeError/i;

const RECEIPT_FIELDS = ["messageId", "message_id", "html_url", "url", "id", "ts", "number"];

export function toolOutcome(signs: Signs, result: CallResult): Outcome {
  if (result.ending === "cut") return unknown(result);
  const lines = linesOf(result);
  const reports = [asObject(result.details), asObject(parseJson(result.output))];
  // Many servers report an error as an ordinary result.
  const saysFailed =
    reports.some(reportsFailure) ||
    /^\s*(Error\b|MCP error|Failed to\b|错误|发送失败)/i.test(result.output.slice(0, 100));
  if (result.ending === "succeeded" && !saysFailed) return confirmed(reports.map(receiptOf).find(Boolean));

  const said = [...lines, ...reports.map(({ error }) => (typeof error === "string" ? error.slice(0, 500) : ""))];
  const doubt = findLine(said, LOST_CONTACT) ?? findLine(said, PARTLY_DONE);
  const invalid = findLine(said, INVALID_CALL);
  // A server checks its result against a schema too, under the same code, and by then it has acted.
  if (invalid && !/output|structured content/i.test(invalid)) return { is: "absent", reason: invalid };
  const refusal = findLine(said, REFUSED) ?? (signs.reader === "message" ? findLine(said, MESSAGE_REFUSED) : undefined);
  if (refusal && !doubt && !signs.shared) return { is: "absent", reason: refusal };
  return unknown(result, doubt ?? said.find((line) => line.trim().length > 1));
}

function reportsFailure({ ok, success, isError, status, errcode }: JsonObject): boolean {
  const hasErrorCode = typeof errcode === "number" && errcode !== 0;
  return (
    ok === false ||
    success === false ||
    isError === true ||
    hasErrorCode ||
    /^(error|failed|partial_failed|unknown)$/.test(String(status))
  );
}

function receiptOf(report: JsonObject): string | undefined {
  const values = [report, report.result, report.data]
    .filter(isObject)
    .flatMap((part) => RECEIPT_FIELDS.map((name) => part[name]));
  const receipt = values.find((value) => (typeof value === "string" && value !== "") || typeof value === "number");
  return receipt === undefined ? undefined : String(receipt).slice(0, 300);
}
