import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../system/time.ts";
import { locale, say } from "./state/preferences.ts";
import { W } from "./words.ts";

const DATE_STYLES = {
  clock: { timeStyle: "medium" },
  day: { month: "short", day: "numeric" },
  minute: { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" },
  date: { dateStyle: "medium" },
  exact: { dateStyle: "medium", timeStyle: "medium" },
} as const satisfies Record<string, Intl.DateTimeFormatOptions>;

export type DateStyle = keyof typeof DATE_STYLES;

export function formatDate(at: number, style: DateStyle): string {
  return new Date(at).toLocaleString(locale(), DATE_STYLES[style]);
}

export function formatAge(at: number): string {
  const age = Date.now() - at;
  if (age < MINUTE_MS) return say(W.justNow);
  if (age >= 7 * DAY_MS) return formatDate(at, "date");
  const relative = new Intl.RelativeTimeFormat(locale(), { style: "short" });
  if (age < HOUR_MS) return relative.format(-Math.floor(age / MINUTE_MS), "minute");
  if (age < DAY_MS) return relative.format(-Math.floor(age / HOUR_MS), "hour");
  return relative.format(-Math.floor(age / DAY_MS), "day");
}

export function formatCount(count: number): string {
  return count.toLocaleString(locale(), count < 100_000 ? {} : { notation: "compact", maximumFractionDigits: 1 });
}

/** Rounded down, so that one failure never reads as 100%. */
export function formatShare(part: number, whole: number): string {
  return (Math.floor((part / whole) * 1000) / 1000).toLocaleString(locale(), {
    style: "percent",
    maximumFractionDigits: 1,
  });
}

export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${(bytes / 1000 ** power).toLocaleString(locale(), { maximumFractionDigits: 1 })} ${units[power]}`;
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** Marks that reorder text would let a path or a command read as another, so they are spelt out. */
export function reveal(text: string): string {
  return text.replace(/[\u202a-\u202e\u2066-\u2069]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}
