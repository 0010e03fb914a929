// Providers bend their formats, so every field is read as unknown and a wrong type counts as absent.

export type JsonObject = Record<string, unknown>;

const NOTHING: JsonObject = Object.freeze({});

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : NOTHING;
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function asCount(value: unknown): number {
  return typeof value === "number" && value > 0 ? value : 0;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const LONG_NUMBER = /[:,[]\s*-?[\d.]{16}/;
/** Node has these, and TypeScript does not know them yet. */
const EXACT_JSON = JSON as unknown as {
  rawJSON(source: string): unknown;
  parse(text: string, reviver: (key: string, value: unknown, context: { source?: string }) => unknown): unknown;
};

/** For JSON that will be written out again: a number too long for a double, such as a Discord id, keeps its digits. */
export function parseExactJson(text: string): unknown {
  if (!LONG_NUMBER.test(text)) return parseJson(text);
  try {
    return EXACT_JSON.parse(text, (_, value, { source = "" }) =>
      typeof value === "number" && source.length > 15 && source !== String(value) ? EXACT_JSON.rawJSON(source) : value,
    );
  } catch {
    return undefined;
  }
}

/** Tool arguments come as JSON text or as the object itself. */
export function asJsonText(value: unknown): string {
  return typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);
}

/** Content is a string or a list of parts. */
export function textOf(content: unknown): string {
  return Array.isArray(content) ? content.map((part) => asString(asObject(part).text)).join("") : asString(content);
}
