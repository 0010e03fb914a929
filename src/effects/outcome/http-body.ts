import { asArray, asObject, isObject, type JsonObject, parseJson } from "../../protocols/json.ts";
import type { Outcome } from "../write.ts";
import { JUDGES } from "./http-refusals.ts";
import type { HttpSigns } from "./http-signs.ts";
import { agreed, CONFIRMED, statusOutcome, unknown } from "./http-status.ts";

const RECEIPT_FIELDS = ["html_url", "id", "message_id", "messageId", "event_id", "msgid", "ts", "sid", "url", "uuid"];
const ERROR_WORDS =
  /\b(error|fail(ed|ure)|invalid|unauthori[sz]ed|forbidden|denied|not.(found|allowed|authenticated)|bad.(request|gateway|credentials)|unavailable|time.?out|timed.out|too.many|rate.limit|required|missing|no.(service|healthy|text)|cannot)|错误|失败/i;
const STATUS_PAGE = /(?:<title>|<h1>|^|^error code: |^HTTP Error |Error code: )([45]\d\d)(?: [A-Za-z]|:|$)/m;
const LONGEST_PLAIN_ERROR = 300;

/** What a call printed, and the JSON objects in it. */
export interface Bodies {
  text: string;
  objects: JsonObject[];
  /** The write's own body is among them, as opposed to hidden or reshaped. */
  includeOwn: boolean;
}

export function bodiesIn(text: string, signs: HttpSigns): Bodies {
  const { objects, isWhole } = jsonObjectsIn(text);
  // A formatter such as `jq .` leaves one object and nothing else.
  const survivedPipe = isObject(parseJson(text));
  return {
    text,
    objects,
    includeOwn: !signs.bodyDiverted && ((signs.stdoutShows === true && isWhole) || survivedPipe),
  };
}

/** After a status that confirms, the body may still refuse. */
export function acceptedOutcome(bodies: Bodies, signs: HttpSigns): Outcome {
  if (signs.bodyDiverted) return confirmedWith(bodies, signs);
  const judge = signs.service ? JUDGES[signs.service] : undefined;
  if (judge && bodies.text.trim() === "false") return unknown("the service's answer was cut down to `false`");
  const byService = judge && agreed(bodies.objects.flatMap((body) => judge(body) ?? []));
  const judged = byService ?? agreed(bodies.objects.map((body) => refusalIn(body, signs) ?? CONFIRMED));
  return judged && judged.is !== "confirmed" ? ifOwn(judged, bodies) : confirmedWith(bodies, signs);
}

/** With no status to go by. Undefined if nothing in the output looks like an error. */
export function errorOutcome(bodies: Bodies, signs: HttpSigns): Outcome | undefined {
  const accepted = acceptedOutcome(bodies, signs);
  const judged =
    bodies.objects.length > 0
      ? agreed(bodies.objects.map((body) => errorIn(body, signs) ?? CONFIRMED))
      : pageError(bodies.text, signs);
  const isKnown = signs.service !== undefined && signs.service in JUDGES;
  const found = accepted.is !== "confirmed" && (isKnown || judged?.is !== "absent") ? accepted : judged;
  if (!found || found.is === "confirmed") return undefined;
  if (found === accepted) return found;
  // Another request's error may be all that shows, if this one was answered with nothing.
  const isAlone = signs.exitCodeShows || (!signs.stdoutShows && bodies.includeOwn);
  return found.is === "absent" && !(isAlone && !signs.follows)
    ? unknown("the output shows an error that may be another request's")
    : found;
}

export function confirmedWith({ text, objects }: Bodies, signs: HttpSigns): Outcome {
  const [body] = objects.length === 1 && !signs.bodyDiverted ? objects : [];
  const holders = [body, body?.result, body?.data].map(asObject);
  const values = holders.flatMap((holder) => RECEIPT_FIELDS.map((name) => holder[name]));
  const location = /^[< ]{0,2}location: (\S+)/im.exec(text)?.[1];
  const receipt =
    values.find((value) => Number.isSafeInteger(value) || (typeof value === "string" && value !== "")) ?? location;
  return receipt === undefined ? CONFIRMED : { is: "confirmed", receipt: String(receipt).slice(0, 300) };
}

function ifOwn(outcome: Outcome, { includeOwn }: Bodies): Outcome {
  return outcome.is === "absent" && !includeOwn
    ? unknown("the output shows a refusal that may be another request's")
    : outcome;
}

/** An unknown service's `"ok": false` may follow work half done, so it proves nothing unless it names a 4xx. */
function refusalIn(body: JsonObject, signs: HttpSigns): Outcome | undefined {
  const saysNo = body.ok === false || body.success === false;
  const hasCode = typeof body.errcode === "number" && body.errcode !== 0;
  const hasResult = [body.id, body.result, ...Object.values(asObject(body.data))].some((value) => value != null);
  const onlyErrs =
    (!hasResult || "jsonrpc" in body) && (hasError(body) || /^(error|fail(ed|ure)?)$/i.test(`${body.status}`));
  if (!saysNo && !hasCode && !onlyErrs) return undefined;
  const status = saysNo ? statusIn(body) : undefined;
  return status ? statusOutcome(status, signs) : unknown("the response reports an error");
}

function errorIn(body: JsonObject, signs: HttpSigns): Outcome | undefined {
  const message = [body.message, body.msg, body.detail, body.title, body.errorMessage].find((value) => value != null);
  const isRecord = body.id != null || body.ok === true || body.success === true;
  const status = statusIn(body);
  if (status && !isRecord && (message !== undefined || hasError(body) || body.ok === false))
    return statusOutcome(status, signs);
  const complains =
    ERROR_WORDS.test(JSON.stringify(body.message ?? body.msg ?? "")) || "detail" in body || "documentation_url" in body;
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
  const complains = ERROR_WORDS.test(text.replaceAll("_", " "));
  if (status && (isPage || complains)) return statusOutcome(Number(status), signs);
  return isPage || (complains && text.trim().length < LONGEST_PLAIN_ERROR)
    ? unknown("the response looks like an error page")
    : undefined;
}

/** The outermost objects, found in one pass. `isWhole` is false if one of them did not close or parse. */
function jsonObjectsIn(text: string): { objects: JsonObject[]; isWhole: boolean } {
  const found: unknown[] = [];
  let depth = 0;
  let start = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (inString) {
      if (char === "\\") at++;
      else inString = char !== '"' && char !== "\n";
    } else if (char === '"') inString = depth > 0;
    else if (char === "{" && (depth > 0 || /^\s*"/.test(text.slice(at + 1, at + 40))))
      start = depth++ === 0 ? at : start;
    else if (char === "}" && depth > 0 && --depth === 0) found.push(parseJson(text.slice(start, at + 1)));
  }
  const objects = found.filter(isObject);
  return { objects, isWhole: depth === 0 && objects.length === found.length };
}
