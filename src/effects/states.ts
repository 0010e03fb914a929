import type { State } from "../store/operations.ts";

export { type State, UNSETTLED } from "../store/operations.ts";

export type Transition = "attempt" | "confirm" | "prove_absent" | "lose_track" | "reconcile" | "abandon";

/** The whole state machine. Only `prepared` and `confirmed_absent` lead to `attempted`, which is the promise. */
const NEXT: Record<State, Partial<Record<Transition, State>>> = {
  prepared: { attempt: "attempted", prove_absent: "confirmed_absent", abandon: "abandoned" },
  attempted: { confirm: "confirmed", prove_absent: "confirmed_absent", lose_track: "unknown" },
  unknown: { reconcile: "reconciling", confirm: "confirmed", prove_absent: "confirmed_absent", abandon: "abandoned" },
  reconciling: { confirm: "confirmed", prove_absent: "confirmed_absent", lose_track: "unknown", abandon: "abandoned" },
  // A request that was given up for lost can still land.
  confirmed_absent: { attempt: "attempted", confirm: "confirmed", abandon: "abandoned" },
  abandoned: { confirm: "confirmed", prove_absent: "confirmed_absent" },
  confirmed: {},
};

export const STATES = Object.keys(NEXT) as State[];

export function nextState(state: State, transition: Transition): State | undefined {
  return NEXT[state][transition];
}
