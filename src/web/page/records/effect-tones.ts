import type { State } from "../../../effects/states.ts";
import type { Tone } from "../parts/badge.tsx";

export const EFFECT_TONES: Record<State, Tone> = {
  prepared: "warning",
  attempted: "waiting",
  confirmed: "good",
  confirmed_absent: "plain",
  unknown: "warning",
  reconciling: "waiting",
  abandoned: "off",
};
