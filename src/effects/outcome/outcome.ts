import type { CallResult, Outcome, Signs } from "../write.ts";
import { commandOutcome } from "./command.ts";
import { gitOutcome } from "./git.ts";
import { httpOutcome } from "./http.ts";
import { npmOutcome } from "./npm.ts";
import { wasReached, withoutReachLines } from "./reach.ts";
import { mayHaveSkipped, neverStarted } from "./shell.ts";
import { toolOutcome } from "./tool.ts";

type Reader = (signs: Signs, result: CallResult) => Outcome;

const READERS = new Map<unknown, Reader>([
  ...["curl", "wget", "httpie", "gh"].map((name) => [name, httpOutcome] as const),
  ["git", gitOutcome],
  ["npm", npmOutcome],
  ["command", commandOutcome],
]);

/** With these, only what the program itself printed can confirm. */
const ON_ITS_OWN_WORD: Signs = { successShows: false, exitCodeShows: false, workFollows: true };

/** What a call's result says about one of its writes. */
export function readOutcome(signs: Signs | undefined, result: CallResult): Outcome {
  const outcome = ownOutcome(signs ?? {}, result);
  if (outcome.is !== "absent" || typeof signs?.twins !== "string") return outcome;
  // In `send || send`, an absent second write would let the first be sent again.
  const others = (JSON.parse(signs.twins) as Signs[]).map((twin) => ownOutcome(twin, result));
  return others.find(({ is }) => is === "confirmed") ?? others.find(({ is }) => is === "unknown") ?? outcome;
}

function ownOutcome(given: Signs, call: CallResult): Outcome {
  const reached = wasReached(given, call);
  if (reached === false) return { is: "absent", reason: "the shell never came to it" };
  const signs = reached ? onceReached(given) : given;
  const result = withoutReachLines(call);
  const read = READERS.get(signs.reader) ?? toolOutcome;
  const outcome = read(signs, result);
  if (outcome.is === "absent") return outcome;
  const unstarted = neverStarted(signs, result);
  if (unstarted || outcome.is === "unknown" || !mayHaveSkipped(signs, result)) return unstarted ?? outcome;
  const ending = result.ending === "cut" ? "cut" : "failed";
  const isShown = read({ ...signs, ...ON_ITS_OWN_WORD }, { ...result, ending }).is === "confirmed";
  return isShown ? outcome : { is: "unknown", reason: "the call does not show whether the shell came to it" };
}

function onceReached(signs: Signs): Signs {
  const successShows = signs.successShows || (signs.successShowsIfRun && !signs.amongOthers);
  return { ...signs, successShows, skipsUnseen: false, shellAfter: "" };
}
