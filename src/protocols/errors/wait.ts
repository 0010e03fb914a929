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

const WAIT_KEY =
  /^(?:retrydelay|quotaresetdelay|retryafter(?:seconds)?|resets?(?:inseconds|seconds|at)|estimatedtime)$/;

/** Each needs a verb of waiting, since "3 requests in 1 minute" names a window and no wait. */
const WAIT_PHRASES: readonly RegExp[] = [
  new RegExp(
    `(?:try again|retry(?:ing)?|\\btry|resets?|refresh(?:es)?|available(?: again)?)(?:[ -](?:in|after):? (?:about |approximately |~)?| ~)(${DURATION})`,
  ),
  new RegExp(`(?:\\bwait(?: for)?|retry_?delay["']?:) ?(?:about |at least |["'])?(${DURATION})`),
  new RegExp(`(?<![\\d.])(${DURATION})[之以]?后[^，。,\\n]{0,6}(?:试|请求|重置|恢复|刷新)`),
  new RegExp(`请(?:等待|稍等|等候) ?(${DURATION})`),
];

/** Only with a zone: Zhipu gives Beijing time and does not say so. */
const TIMED_RESET =
  /(?:(?:resets?|try again|retry|regain access) (?:at|on|after)|[将请]在) ?(\d{4}-\d\d-\d\d)(?:t| at | )(\d\d:\d\d(?::\d\d)?)(?:\.\d{1,9})? ?(?:(?:utc|gmt)?([+-])(\d\d?):?(\d\d)?|z\b|utc|gmt)/;

/** The wait that the provider names, from the most exact source that has one. */
export function namedWaitMs(headers: Headers, evidence: Evidence, nowMs: number): number | undefined {
  // A date is on the provider's clock, which may not agree with ours.
  const providerNowMs = parseDate(header(headers, "date")) ?? nowMs;
  const waitMs =
    parseNumber(header(headers, "retry-after-ms") ?? header(headers, "x-ms-retry-after-ms")) ??
    parseMoment(header(headers, "retry-after"), providerNowMs) ??
    waitInFields(evidence, providerNowMs) ??
    waitInText(withDigits(evidence.said), providerNowMs) ??
    (evidence.status === 429 ? exhaustedLimitWait(headers, evidence, providerNowMs) : undefined);
  return waitMs === undefined ? undefined : Math.ceil(waitMs);
}

export function header(headers: Headers, name: string): string | undefined {
  const value = Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1];
  return (Array.isArray(value) ? value[0] : value)?.slice(0, 100).trim();
}

function waitInFields({ fields }: Evidence, nowMs: number): number | undefined {
  for (const { key, value } of fields) {
    const waitMs =
      key === "retryafterms" ? parseNumber(value) : WAIT_KEY.test(key) ? parseMoment(value, nowMs) : undefined;
    if (waitMs !== undefined) return waitMs;
  }
  return undefined;
}

function withDigits(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\b(?:an?|one)(?= (?:second|minute|hour)\b)|(?<![十百])一(?=分钟|个?小时)/g, "1");
}

function waitInText(text: string, nowMs: number): number | undefined {
  for (const phrase of WAIT_PHRASES) {
    const duration = phrase.exec(text)?.[1];
    if (duration) return sumDuration(duration);
  }
  const quotedHeader = /retry[-_]after["']?[:=] ?["']?(\d{1,9}(?:\.\d{1,9})?)(?![\d-])/.exec(text)?.[1];
  if (quotedHeader) return Number(quotedHeader) * 1000;
  const [, day, time, sign = "+", hours = "0", minutes = "00"] = TIMED_RESET.exec(text) ?? [];
  return day ? parseMoment(`${day}T${time}${sign}${hours.padStart(2, "0")}:${minutes}`, nowMs) : undefined;
}

/** Reset headers come with every reply and for every limit. Only one that is used up is binding. */
function exhaustedLimitWait(headers: Headers, { fields }: Evidence, nowMs: number): number | undefined {
  const limits = new Map<string, string | undefined>(fields.map(({ key, value }) => [key, value]));
  for (const name of Object.keys(headers)) {
    if (/rate-?limit/i.test(name))
      limits.set(name.toLowerCase().replaceAll("-", ""), header(headers, name.toLowerCase()));
  }
  const waits = [...limits]
    .filter(
      ([name, state]) => /ratelimit.*(?:remaining|unifiedstatus)/.test(name) && (state === "0" || state === "rejected"),
    )
    .flatMap(([name]) => parseMoment(limits.get(name.replace(/remaining|status/, "reset")), nowMs) ?? []);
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
