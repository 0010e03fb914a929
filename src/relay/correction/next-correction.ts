import type { Problem } from "../../output/judgement.ts";
import type { Readiness } from "../next-step.ts";

export interface Standing {
  /** The kinds of the last output's problems. */
  kinds: readonly Problem["kind"][];
  /** Invalid outputs so far, the last one included: of this model, and of all. */
  invalidHere: number;
  invalid: number;
  fallback: Readiness | undefined;
  background: boolean;
  /** Another try is safe, and fits the time and the tokens that are left. */
  affordable: boolean;
}

const BEFORE_NEXT_MODEL = 3;
const MOST_IN_ALL = { waiting: 9, background: 15 };

/** The last model's outputs, by what was wrong. A slip of form is the likeliest to go away, and a dispute the least. */
const MOST_OF_LAST_MODEL: Record<Problem["kind"], typeof MOST_IN_ALL> = {
  form: { waiting: 3, background: 6 },
  value: { waiting: 3, background: 5 },
  disputed: { waiting: 3, background: 3 },
};

/** The whole correction policy. The provider is well, so no step waits. */
export function nextCorrection(standing: Standing): "correct" | "switch" | "review" {
  const { kinds, invalidHere, fallback } = standing;
  const urgency = standing.background ? "background" : "waiting";
  if (!standing.affordable || standing.invalid >= MOST_IN_ALL[urgency]) return "review";
  if (fallback === "due" || (fallback === "ready" && invalidHere >= BEFORE_NEXT_MODEL)) return "switch";
  if (fallback) return "correct";
  return invalidHere < Math.min(...kinds.map((kind) => MOST_OF_LAST_MODEL[kind][urgency])) ? "correct" : "review";
}
