import ms from "ms";
import { DAY_MS, MINUTE_MS } from "../system/time.ts";

/** Node's timers overflow at 24.8 days. */
export const LONGEST_MS = 24 * DAY_MS;

/** Kept apart from the schema, so that `run` need not load it. */
export const DEFAULT_SETTLE = "60s";

export const DURATION_HINT = "expected a duration with its unit, such as 500ms, 2s or 10m, and at most 24d";

/** A bare number other than 0 is refused: it could mean seconds or milliseconds. */
export function parseDurationMs(text: string): number | undefined {
  const typed = text.normalize("NFKC").trim();
  if (typed === "0") return 0;
  const value: number | undefined = /[a-z]$/i.test(typed) ? ms(typed as ms.StringValue) : undefined;
  return value !== undefined && value >= 0 && value <= LONGEST_MS ? value : undefined;
}

export function formatDuration(durationMs: number): string {
  if (durationMs < 1000) return `${Math.round(durationMs)} ms`;
  if (durationMs < 2 * MINUTE_MS) return `${Number((durationMs / 1000).toFixed(1))} s`;
  return `${Number((durationMs / MINUTE_MS).toFixed(1))} min`;
}
