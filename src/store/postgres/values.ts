// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what is escaped
const NUMBER_TYPES = new Set([20, 21, 23, 26, 700, 701, 1700]);

/**
 * PostgreSQL refuses values that SQLite takes: NUL in text, and in an integer column a fraction or an infinity. The
 * escape for NUL is undone on reading, and keeps the order of texts.
 */
export function toParameter(value: unknown): unknown {
  if (typeof value === "string")
    return value.replace(/[\0\x01]/g, (found) => (found === "\0" ? "\x01\x01" : "\x01\x02"));
  if (typeof value !== "number" || Number.isSafeInteger(value)) return value;
  if (Number.isNaN(value)) return null;
  return Math.max(Number.MIN_SAFE_INTEGER, Math.min(Number.MAX_SAFE_INTEGER, Math.round(value)));
}

export function parserOf(type: number): (text: string) => unknown {
  return NUMBER_TYPES.has(type) ? Number : fromText;
}

function fromText(text: string): string {
  return text.replace(/\x01[\x01\x02]/g, (found) => (found === "\x01\x01" ? "\0" : "\x01"));
}
