import type { CallResult, Outcome, Signs } from "../write.ts";
import { commandOutcome } from "./command.ts";
import { gitOutcome } from "./git.ts";
import { httpOutcome } from "./http.ts";
import { npmOutcome } from "./npm.ts";
import { neverStarted } from "./shell.ts";
import { toolOutcome } from "./tool.ts";

type Reader = (signs: Signs, result: CallResult) => Outcome;

const READERS = new Map<unknown, Reader>([
  ...["curl", "wget", "httpie", "gh"].map((name) => [name, httpOutcome] as const),
  ["git", gitOutcome],
  ["npm", npmOutcome],
  ["command", commandOutcome],
]);

/** What a call's result says about one of its writes. */
export function readOutcome(signs: Signs | undefined, result: CallResult): Outcome {
  const known = signs ?? {};
  const outcome = (READERS.get(known.reader) ?? toolOutcome)(known, result);
  return outcome.is === "absent" ? outcome : (neverStarted(known, result) ?? outcome);
}
