import { isObject, type JsonObject, parseJson } from "../../../protocols/json.ts";
import { canonicalJson } from "../canonical.ts";

/** What a request says, whether as JSON, a form or a query. */
export interface Content {
  fields: JsonObject;
  /** A body that is more than its fields: a list, or text that does not parse. */
  whole?: unknown;
}

export function contentFrom(body: string | JsonObject): Content {
  if (typeof body !== "string") return { fields: body };
  const text = body.trim();
  if (text === "") return { fields: {} };
  const json = parseJson(quoteLongNumbers(text));
  if (isObject(json)) return { fields: json };
  if (json !== undefined) return { fields: {}, whole: json };
  if (/^[\w.[\]%-]+=/.test(text)) return { fields: formFields(text) };
  return { fields: looseFields(text), whole: text };
}

export function formFields(form: string): JsonObject {
  return fieldsFrom(new URLSearchParams(form));
}

/** A name that comes more than once gets a list. */
export function fieldsFrom(pairs: Iterable<readonly [string, unknown]>): JsonObject {
  const groups = [...Map.groupBy(pairs, ([name]) => name)];
  return Object.fromEntries(
    groups.map(([name, group]) => [name, group.length > 1 ? group.map(([, value]) => value) : group[0]?.[1]]),
  );
}

/** As a form would carry it, so that `7` and `"7"` are one value. */
export function fieldText(value: unknown): string {
  return typeof value === "string" ? value : canonicalJson(value);
}

/** Like `fieldText`, and JSON inside a string, such as a Feishu message's content, loses its spacing and order too. */
export function canonicalText(value: unknown): string {
  const inner = typeof value === "string" && /^[{[]/.test(value) ? parseJson(quoteLongNumbers(value)) : undefined;
  return fieldText(inner ?? value);
}

/** Reads `a.b.0`, and also a form's `a[b][0]` and JSON inside a string. */
export function fieldAt({ fields, whole }: Content, dottedPath: string): string | undefined {
  const [first, ...rest] = dottedPath.split(".");
  const flat = [dottedPath, `${first}${rest.map((name) => `[${name}]`).join("")}`].find((name) =>
    Object.hasOwn(fields, name),
  );
  let value: unknown = Array.isArray(whole) ? whole : fields;
  for (const name of flat ? [flat] : dottedPath.split(".")) {
    const holder = typeof value === "string" ? parseJson(value) : value;
    value = holder instanceof Object && Object.hasOwn(holder, name) ? Reflect.get(holder, name) : undefined;
  }
  return value == null ? undefined : fieldText(value);
}

/** Ids such as Discord's do not fit a double, and two of them would parse to one number. */
function quoteLongNumbers(json: string): string {
  if (!/\d{16}/.test(json)) return json;
  return json.replace(/"(?:[^"\\]|\\.?)*(?:"|$)|[-\d.eE+]+/gs, (token) =>
    /^-?\d{16,}$/.test(token) ? `"${token}"` : token,
  );
}

/** JSON that an expansion has broken, or the jq program that builds it, may still name its recipient. */
function looseFields(text: string): JsonObject {
  const pairs = text.matchAll(/[{,]\s{0,40}"?(\w{1,40})"?\s{0,4}:\s{0,4}(?:"([^"]{0,200})|(-?\d{1,30}|\$\w{1,60}))/g);
  // Reversed, so that the outermost field of a name wins.
  return Object.fromEntries([...pairs].map(([, name, string, bare]) => [name, string ?? bare]).reverse());
}
