import { asArray, asObject, isObject, type JsonObject, parseJson } from "../../protocols/json.ts";
import type { Outcome } from "../write.ts";
import { confirmed } from "./evidence.ts";
import { jsonObjectsIn } from "./http-json.ts";
import { JUDGES } from "./http-refusals.ts";
import { type HttpSigns, isAlone } from "./http-signs.ts";
import { ANOTHERS_ERROR, agreed, CONFIRMED, statusOutcome, unknown } from "./http-status.ts";

const RECEIPT_FIELDS = ["html_url", "id", "message_id", "messageId", "event_id", "msgid", "ts", "sid", "url", "uuid"];
const ERROR_WORDS =
  /\b(error|fail(ed|ure)|invalid|unauthori[sz]ed|forbidden|denied|not.(found|allowed|authenticated)|bad.(request|gateway|credentials)|unavailable|time.?out|timed.out|too.many|rate.limit|required|missing|no.(service|healthy|text)|cannot)|错误|失败|权限|无效|未授权|未登录|不存在|缺少|过期|拒绝|频繁|异常|超时/i;
const SUCCESS_WORDS =
  /\b(ok|succe\w+|sent|queued|created|updated|deleted|saved|accepted|received|started|done)\b|成功|完成|已/i;
const STATUS_PAGE = /(?:<title>|<h1>|^|^error code: |^HTTP Error |Error code: )([45]\d\d)(?: [A-Za-z]|:|$)/m;
const LONGEST_PLAIN_ERROR = 300;
const LONGEST_RECEIPT = 300;

/** What a call printed, and the JSON objects in it. */
export interface Bodies {
  text: string;
  objects: JsonObject[];
  /** The write's own body is among them, as opposed to hidden or reshaped. */
  includeOwn: boolean;
}

export function bodiesIn(text: string, signs: HttpSigns): Bodies {
  const { objects, isWhole } = jsonObjectsIn(text);
  // These services always answer with JSON, and a formatter such as `jq .` leaves one object and nothing else.
  const survived =
    judgeOf(signs) !== undefined && ((signs.stdoutShows === true && isWhole) || isObject(parseJson(text)));
  return { text, objects, includeOwn: isAlone(signs) || (survived && !signs.bodyDiverted) };
}

/** After a status that confirms, the body may still refuse. */
export function acceptedOutcome(bodies: Bodies, signs: HttpSigns): Outcome {
  const refusal =
    signs.bodyDiverted && !isAlone(signs)
      ? undefined
      : (serviceOutcome(bodies, signs) ?? agreed(bodies.objects.map((body) => refusalIn(body, signs) ?? CONFIRMED)));
  return refusal && refusal.is !== "confirmed" ? ifOwn(refusal, bodies) : confirmed(receiptIn(bodies, signs));
}

/** With no status to go by. Undefined if nothing in the output looks like an error. */
export function errorOutcome(bodies: Bodies, signs: HttpSigns): Outcome | undefined {
  const errors = bodies.objects.map((body) => errorIn(body, signs) ?? refusalIn(body, signs) ?? CONFIRMED);
  const found = serviceOutcome(bodies, signs) ?? agreed(errors) ?? pageError(bodies.text, signs);
  if (found?.is === "absent" && signs.follows && !judgeOf(signs))
    return unknown("the error may have followed a redirect");
  return found && found.is !== "confirmed" ? ifOwn(found, bodies) : undefined;
}

export function receiptIn({ text, objects }: Bodies, signs: HttpSigns): string | undefined {
  const [body] = objects.length === 1 && !signs.bodyDiverted ? objects : [];
  const values = [body, body?.result, body?.data].flatMap((holder) =>
    RECEIPT_FIELDS.map((name) => asObject(holder)[name]),
  );
  const id = values.find((value) => Number.isSafeInteger(value) || (typeof value === "string" && value !== ""));
  return (id?.toString() ?? /^[< ]{0,2}location: (\S+)/im.exec(text)?.[1])?.slice(0, LONGEST_RECEIPT);
}

function judgeOf({ service }: HttpSigns) {
  return service ? JUDGES[service] : undefined;
}

function serviceOutcome({ text, objects }: Bodies, signs: HttpSigns): Outcome | undefined {
  const judge = judgeOf(signs);
  if (!judge) return undefined;
  if (/^(false|null)$/.test(text.trim())) return unknown("what is left of the response suggests a refusal");
  return agreed(objects.flatMap((body) => judge(body) ?? []));
}

function ifOwn(outcome: Outcome, { includeOwn }: Bodies): Outcome {
  return outcome.is === "absent" && !includeOwn ? ANOTHERS_ERROR : outcome;
}

/** An unknown service's `"ok": false` may follow work half done, so it proves nothing unless it names a 4xx. */
function refusalIn(body: JsonObject, signs: HttpSigns): Outcome | undefined {
  const saysNo = body.ok === false || body.success === false;
  const hasCode = typeof body.errcode === "number" && body.errcode !== 0;
  const hasResult = [body.id, body.result, ...Object.values(asObject(body.data))].some((value) => value != null);
  const onlyErrs =
    (!hasResult || "jsonrpc" in body) && (hasError(body) || /^(error|fail(ed|ure)?)$/i.test(`${body.status}`));
  if (!saysNo && !hasCode && !(onlyErrs && isAlone(signs))) return undefined;
  const status = saysNo ? statusIn(body) : undefined;
  return status ? statusOutcome(status, signs) : unknown("the response reports an error");
}

function errorIn(body: JsonObject, signs: HttpSigns): Outcome | undefined {
  const message = [body.message, body.msg, body.detail, body.title, body.errorMessage].find((value) => value != null);
  const isRecord = body.id != null || body.ok === true || body.success === true;
  const status = statusIn(body);
  if (status && !isRecord && (message !== undefined || hasError(body) || body.ok === false))
    return statusOutcome(status, signs);
  const said = JSON.stringify(body.message ?? body.msg ?? "");
  // Errors come in more words than can be listed, and most come with nothing else.
  const isOnlyMessage = typeof message === "string" && Object.keys(body).length === 1;
  const complains =
    ERROR_WORDS.test(said) ||
    (isOnlyMessage && !SUCCESS_WORDS.test(said)) ||
    "detail" in body ||
    "documentation_url" in body;
  return !isRecord && (status || hasError(body) || complains) ? unknown("the response reports an error") : undefined;
}

function hasError({ error, errors }: JsonObject): boolean {
  return Boolean(error) || asArray(errors).length > 0 || Object.keys(asObject(errors)).length > 0;
}

function statusIn(body: JsonObject): number | undefined {
  const codes = [body, asObject(body.error)].flatMap((holder) => [
    holder.status,
    holder.statusCode,
    holder.status_code,
    holder.error_code,
    holder.code,
  ]);
  return codes.map((code) => (typeof code === "object" ? 0 : Number(code))).find((code) => code >= 400 && code < 600);
}

function pageError(text: string, signs: HttpSigns): Outcome | undefined {
  const status = STATUS_PAGE.exec(text)?.[1];
  const isPage = /<(html|!doctype)/i.test(text);
  const complains = ERROR_WORDS.test(text.replaceAll("_", " ")) || text.trim() === "null";
  // A longer text may quote a status, as an echo of the request does.
  if (status && (isPage || (complains && STATUS_PAGE.exec(text.trim())?.index === 0 && !/\n./.test(text.trim()))))
    return statusOutcome(Number(status), signs);
  return isPage || (complains && text.trim().length < LONGEST_PLAIN_ERROR)
    ? unknown("the response looks like an error page")
    : undefined;
}
