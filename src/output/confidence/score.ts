import type { Confidence, TrackRecord } from "../judgement.ts";
import type { ConfidenceSettings } from "./settings.ts";

/** As if this many verdicts had been given each way, so that the first few move little. */
const PRIOR = 10;
/** The longest record stays short of this. */
const MOST_ADJUSTMENT = 0.25;

export function scoreOf(
  { weights }: ConfidenceSettings,
  similarity: number | undefined,
  consistency: number,
  { right, wrong }: TrackRecord = { right: 0, wrong: 0 },
): Confidence {
  const share = similarity === undefined ? 0 : weights.similarity / (weights.similarity + weights.consistency);
  const base = share * (similarity ?? 0) + (1 - share) * consistency;
  const adjustment = (MOST_ADJUSTMENT * (right - wrong)) / (right + wrong + 2 * PRIOR);
  return {
    score: rounded(Math.min(1, Math.max(0, base + adjustment))),
    ...(similarity !== undefined && { similarity: rounded(similarity) }),
    consistency: rounded(consistency),
    adjustment: rounded(adjustment),
  };
}

/** So that 0.6 × 0.5 + 0.4 is not under 0.7. */
function rounded(value: number): number {
  return Math.round(value * 1000) / 1000 + 0;
}
