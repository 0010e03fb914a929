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

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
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
