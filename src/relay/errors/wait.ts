import type { Evidence } from "./evidence.ts";

export type Headers = Record<string, string | string[] | undefined>;

const UNITS: readonly (readonly [string, number])[] = [
  ["milliseconds?|msecs?|ms|毫秒", 1],
  ["seconds?|secs?|s|秒钟?", 1000],
  ["minutes?|mins?|m|分钟?", 60_000],
  ["hours?|hrs?|h|个?小时", 3_600_000],
  ["days?|d|天", 86_400_000],
];
const NUMBER = String.raw`\d{1,10}(?:\.\d{1,12})?`;
const PART = new RegExp(`(${NUMBER}) ?(?:${UNITS.map(([names]) => `(${names})`).join("|")})(?![a-z])`, "g");
const DURATION = `(?:${NUMBER} ?(?:${UNITS.map(([names]) => names).join("|")})(?![a-z])(?:,? (?:and )?)?){1,4}`;
const WHOLE_DURATION = new RegExp(`^${DURATION}$`);

/** Each needs a verb of waiting, since "3 requests in 1 minute" names a window and no wait. */
const WAIT_PHRASES: readonly RegExp[] = [
  new RegExp(
    `(?:try again|retry(?:ing)?|try|resets?|refresh(?:es)?|available(?: again)?)[ -](?:in|after):? (?:about |approximately |~)?(${DURATION})`,
  ),
  new RegExp(`(?:\\bwait(?: for)?|retry_?delay["']?:) ?(?:about |at least |["'])?(${DURATION})`),
  new RegExp(`(?<![\\d.])(${DURATION})[之以]?后[^，。,\\n]{0,6}(?:试|请求|重置|恢复|刷新)`),
  new RegExp(`请(?:等待|稍等|等候) ?(${DURATION})`),
];

const TIMED_RESET =
  /(?:resets?|try again|retry|regain access) (?:at|on|after) (\d{4}-\d\d-\d\d)(?:t| at | )(\d\d:\d\d(?::\d\d)?)(?:\.\d{1,9})? ?(z|utc|[+-]\d\d:?\d\d)/;

/** The wait that the provider names, from the most exact source that has one. */
export function namedWaitMs(headers: Headers, evidence: Evidence, nowMs: number): number | undefined {
  // A date is on the provider's clock, which may not agree with ours.
  const providerNowMs = parseDate(header(headers, "date")) ?? nowMs;
  const waitMs =
    parseNumber(header(headers, "retry-after-ms") ?? header(headers, "x-ms-retry-after-ms")) ??
    parseMoment(header(headers, "retry-after"), providerNowMs) ??
    waitInFields(evidence, providerNowMs) ??
    waitInText(evidence.said.toLowerCase(), providerNowMs) ??
    (evidence.status === 429 ? exhaustedLimitWait(headers, evidence, providerNowMs) : undefined);
  return waitMs === undefined ? undefined : Math.ceil(waitMs);
}

export function header(headers: Headers, name: string): string | undefined {
  const value = Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1];
  return (Array.isArray(value) ? value[0] : value)?.slice(0, 100).trim();
}

function waitInFields({ fields }: Evidence, nowMs: number): number | undefined {
  for (const { key, value } of fields) {
    if (key === "retryafterms") return parseNumber(value);
    if (
      /^(?:retrydelay|quotaresetdelay|retryafter(?:seconds)?|resets?(?:inseconds|seconds|at)|estimatedtime)$/.test(key)
    ) {
      return parseMoment(value, nowMs);
    }
  }
  return undefined;
}

function waitInText(text: string, nowMs: number): number | undefined {
  for (const phrase of WAIT_PHRASES) {
    const duration = phrase.exec(text)?.[1];
    if (duration) return sumDuration(duration);
  }
  const [, day, time, zone] = TIMED_RESET.exec(text) ?? [];
  return zone ? parseMoment(`${day}T${time}${/^[+-]/.test(zone) ? zone : "Z"}`, nowMs) : undefined;
}

/** Reset headers come with every reply and for every limit. Only one with nothing remaining is binding. */
function exhaustedLimitWait(headers: Headers, { fields }: Evidence, nowMs: number): number | undefined {
  const limits = new Map<string, string | undefined>(fields.map(({ key, value }) => [key, value]));
  for (const name of Object.keys(headers)) {
    if (/rate-?limit/i.test(name))
      limits.set(name.toLowerCase().replaceAll("-", ""), header(headers, name.toLowerCase()));
  }
  const waits = [...limits]
    .filter(([name, left]) => /ratelimit.*remaining/.test(name) && parseNumber(left) === 0)
    .flatMap(([name]) => parseMoment(limits.get(name.replace("remaining", "reset")), nowMs) ?? []);
  return waits.length > 0 ? Math.max(...waits) : undefined;
}

/** Seconds to wait, a Unix time in seconds or milliseconds, a duration such as `6m0s`, or a date. */
function parseMoment(text: string | undefined, nowMs: number): number | undefined {
  if (text === undefined) return undefined;
  if (WHOLE_DURATION.test(text)) return sumDuration(text);
  const number = parseNumber(text);
  if (number !== undefined && number < 1e9) return number * 1000;
  const atMs = number === undefined ? parseDate(text) : number * (number < 1e12 ? 1000 : 1);
  return atMs === undefined ? undefined : Math.max(0, atMs - nowMs);
}

function sumDuration(text: string): number {
  let totalMs = 0;
  for (const [, amount, ...units] of text.matchAll(PART)) {
    totalMs += Number(amount) * (UNITS[units.findIndex(Boolean)]?.[1] ?? 0);
  }
  return totalMs;
}

function parseNumber(text: string | undefined): number | undefined {
  return text !== undefined && /^\d{1,15}(?:\.\d+)?$/.test(text) ? Number(text) : undefined;
}

/** `Date.parse` alone would take "-1" for a year, and a time with no zone for local time. */
function parseDate(text: string | undefined): number | undefined {
  const atMs = text && /\d\d:\d\d.{0,14}(?:GMT|UTC|Z|[+-]\d\d:?\d\d)$/.test(text) ? Date.parse(text) : Number.NaN;
  return Number.isNaN(atMs) ? undefined : atMs;
}
