import { hash } from "node:crypto";
import { parseJson } from "../protocols/json.ts";
import { environmentSecrets, secretsIn } from "./redact-environment.ts";
import { secrecyOf } from "./redact-names.ts";
import { SHAPES } from "./redact-shapes.ts";
import { namedValues, type Span } from "./redact-values.ts";

interface Mask {
  /** Secrets known by their value. */
  known: string[];
  of(secret: string): string;
}

/** A variable, a placeholder, a keyword or our own mark. */
const NO_SECRET =
  /^(?:\\?\$(?:[{(]|(?:env:)?[A-Za-z_]\w*$|$)|%\w+%$|\{\{|\{[\w.]+\}?$|<[\w -]+>$|\*+$|[{[]?$|(?:true|false|null|none|undefined)$|\[redacted\b)/i;
const MARK = /\[redacted(?:-[\da-f]{8})?\]/g;
/** Masking one secret can bring another into a pattern's reach. */
const MOST_PASSES = 4;
const FINGERPRINT: Mask = { known: [], of: (secret) => `[redacted-${hash("sha256", secret).slice(0, 8)}]` };

/** For text that is stored or shown. It also hides the values of this process's secret variables. */
export function redact(text: string): string {
  return maskAll(text, { known: environmentSecrets(), of: () => "[redacted]" });
}

/** As `redact`, for what comes from a program that was given more variables than this process has. */
export function redactWith(env: NodeJS.ProcessEnv, text: string): string {
  return maskAll(text, { known: [...environmentSecrets(), ...secretsIn(env)], of: () => "[redacted]" });
}

/** For text that names something. Each secret becomes a short hash, so equal inputs stay equal, and others differ. */
export function fingerprintSecrets(text: string): string {
  return maskAll(text, FINGERPRINT);
}

/** As `fingerprintSecrets`, for only those that give themselves away, and those that are `known`. */
export function fingerprintShapes(text: string, known: string[]): string {
  return maskSpans(text, shapedValues(text), { ...FINGERPRINT, known });
}

function maskAll(text: string, mask: Mask): string {
  let current = text;
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    let masked = maskOnce(current, mask);
    if (masked !== current && isJson(current) && !isJson(masked)) masked = maskParsed(current, mask);
    if (masked === current) break;
    current = masked;
  }
  return current;
}

function maskOnce(text: string, mask: Mask): string {
  return maskSpans(text, [...namedValues(text), ...shapedValues(text)], mask);
}

function maskSpans(text: string, found: Span[], mask: Mask): string {
  const spans = found
    .filter(({ start, end }) => !NO_SECRET.test(text.slice(start, end)))
    .concat(knownValues(text, mask.known))
    .sort((a, b) => a.start - b.start);
  let masked = "";
  let copied = 0;
  for (let index = 0, span = spans[0]; span; span = spans[index]) {
    const { start, quote = "" } = span;
    let { end } = span;
    for (let next = spans[++index]; next && next.start < end; next = spans[++index]) end = Math.max(end, next.end);
    masked += text.slice(copied, start) + quote + mask.of(text.slice(start, end)) + quote;
    copied = end;
  }
  return masked + text.slice(copied);
}

function shapedValues(text: string): Span[] {
  const spans: Span[] = [];
  for (const shape of SHAPES) {
    for (let match = shape.exec(text); match; match = shape.exec(text)) {
      spans.push({ start: shape.lastIndex - (match.findLast(Boolean)?.length ?? 0), end: shape.lastIndex });
    }
  }
  return spans;
}

function knownValues(text: string, values: string[]): Span[] {
  const spans: Span[] = [];
  for (const value of values.filter((known) => text.includes(known))) {
    const unmarked = text.replace(MARK, (mark) => "\0".repeat(mark.length));
    for (let start = unmarked.indexOf(value); start >= 0; start = unmarked.indexOf(value, start + value.length)) {
      spans.push({ start, end: start + value.length });
    }
  }
  return spans;
}

function isJson(text: string): boolean {
  return /^\s*[{["]/.test(text) && parseJson(text) !== undefined;
}

/** For JSON whose strings hold stray quotes, which mislead the patterns about where a value ends. */
function maskParsed(json: string, mask: Mask): string {
  function maskEntry(key: string, value: unknown): unknown {
    if (typeof value === "object" && value !== null && !Array.isArray(value)) {
      return Object.fromEntries(Object.entries(value).map(([name, inner]) => [maskOnce(name, mask), inner]));
    }
    if (typeof value !== "string" && typeof value !== "number") return value;
    const text = String(value);
    const masked = secrecyOf(key.slice(-80)) && !NO_SECRET.test(text) ? mask.of(text) : maskOnce(text, mask);
    return masked === text ? value : masked;
  }
  try {
    return JSON.stringify(JSON.parse(json, maskEntry));
  } catch {
    // It is nested too deeply to walk.
    return JSON.stringify(mask.of(json));
  }
}
