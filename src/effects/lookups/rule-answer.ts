import { asObject, isObject, type JsonObject } from "../../protocols/json.ts";
import type { Finding } from "./lookup.ts";

const IDS = ["id", "_id", "uuid", "sid"];
/** Fields with which an answer says what it found, in place of being the thing itself. */
const WRAPPERS = /^(?:items|data|results?|records|rows|list|value|entries|hits|found|exists|count|total(?:_?count)?)$/i;
const DEEPEST_WRAPPER = 4;

/** What a 200 shows at the path `found`. A false `present` loses a write, so an unclear answer is thrown out. */
export function readAnswer(json: unknown, found: string | undefined): Finding {
  if (json === undefined) throw new Error("the answer is not JSON");
  if (reportsError(asObject(json))) throw new Error("the answer reports an error");
  const value = found ? valueAt(json, found) : json;
  if (isNothing(value)) return { is: "absent" };
  const isFound = found ? !isHollow(value, 0) : showsSomething(value, 0);
  if (isFound) return { is: "present", receipt: receiptOf(value) };
  throw new Error("the answer is unclear: point lookup.found at the list, count or flag that tells");
}

function valueAt(json: unknown, path: string): unknown {
  let value = json;
  for (const step of path.split(".")) {
    // `items.0.id` of an empty list, or `order.id` of a null order.
    if (value === null || (Array.isArray(value) && value.length === 0 && step === "0")) return null;
    if (typeof value !== "object" || !Object.hasOwn(value, step)) throw new Error(`the answer has nothing at ${path}`);
    value = (value as JsonObject)[step];
  }
  return value;
}

/** Many services send their errors with a 200, beside a null or an empty list. */
function reportsError(answer: JsonObject): boolean {
  const { ok, success, status, error, errors, errcode, code } = answer;
  // An object may have an `error` of its own, as a failed job does.
  if (idOf(answer) !== undefined && wrapped(answer).length === 0) return false;
  const hasErrorCode = Number(status) >= 400 || (Math.abs(Number(code)) > 0 && Number(code) !== 200);
  const hasError = [error, errors, errcode].some((value) => value !== undefined && !isHollow(value, 0));
  return ok === false || success === false || status === "error" || hasErrorCode || hasError;
}

function isNothing(value: unknown): boolean {
  return value === null || value === false || value === 0 || (Array.isArray(value) && value.length === 0);
}

/** Nothing, or something that only wraps or spells nothing. */
function isHollow(value: unknown, depth: number): boolean {
  if (typeof value === "string") return /^(?:|0|false|null)$/i.test(value.trim());
  if (!isObject(value)) return isNothing(value);
  if (depth > DEEPEST_WRAPPER || Object.values(value).every(isNothing)) return true;
  return wrapped(value).some((inner) => isHollow(inner, depth + 1));
}

/** With no path to go by, it takes a list with something in it, an object with an id, a count or a `true`. */
function showsSomething(value: unknown, depth: number): boolean {
  if (typeof value === "string" || isHollow(value, depth)) return false;
  if (!isObject(value)) return true;
  return idOf(value) !== undefined || wrapped(value).some((inner) => showsSomething(inner, depth + 1));
}

function wrapped(object: JsonObject): unknown[] {
  return Object.keys(object).flatMap((name) => (WRAPPERS.test(name) ? [object[name]] : []));
}

function idOf(object: JsonObject): unknown {
  return IDS.map((name) => object[name]).find((id) => id && typeof id !== "object");
}

function receiptOf(value: unknown): string {
  const first: unknown = Array.isArray(value) ? value[0] : value;
  const name = isObject(first) ? (idOf(first) ?? first.html_url ?? first.url ?? first) : first;
  return typeof name === "string" ? name : JSON.stringify(name);
}
