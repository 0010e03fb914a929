import type { Operation } from "./operation.ts";
import type { Write } from "./write.ts";

/** A write as the ledger compares it. */
export type Hashed = Write & { payloadHash: string };

export interface Moment {
  pass: string;
  /** Changes whenever local work is done. */
  revision: string | undefined;
  now: number;
}

export type Decision =
  /** Nothing like it has been sent. `operation` is the record of an earlier try that came to nothing. */
  | { is: "send"; operation?: Operation }
  /** The service will answer the repeat without acting twice. */
  | { is: "replay"; operation: Operation }
  | { is: "done"; operation: Operation }
  /** The same write is under way, unknown or abandoned; or a command that this run can wait for may be it. */
  | { is: "blocked"; operation: Operation }
  /** It may be one of `earlier` in other words. `operation` is its record, if it has been held before. */
  | { is: "doubtful"; earlier: Operation[]; operation?: Operation };

/** Whether a write may go out, given all that its scope has sent to the same target, oldest first. */
export function decide(write: Hashed, atTarget: readonly Operation[], moment: Moment): Decision {
  // A script is run, mended and run again as a matter of course. Only a retry that cannot remember it is in danger.
  const alike = atTarget.filter(
    ({ intent, onlyPossible, pass, state, superseded }) =>
      intent === write.intent &&
      !superseded &&
      !(pass === moment.pass && state !== "prepared" && (onlyPossible || write.onlyPossible)),
  );
  const same = alike.findLast(({ payloadHash }) => payloadHash === write.payloadHash);

  switch (same?.state) {
    case "confirmed":
      if (hasMovedOn(write, same, atTarget, moment)) break;
      return { is: "done", operation: same };
    case "unknown":
      return { is: canReplay(write, same, moment.now) ? "replay" : "blocked", operation: same };
    case "attempted":
    case "reconciling":
    case "abandoned":
      return { is: "blocked", operation: same };
  }

  // What was sent before this very write was found absent, or approved, is already known to be another write.
  const since = same?.state === "confirmed_absent" ? same.updatedAt : -Infinity;
  const earlier = alike.filter((one) => (one.attemptedAt ?? -Infinity) > since && mayBeRepeated(one, moment.pass));
  const own = same?.state === "confirmed" ? undefined : same;
  if (earlier.length === 0) return { is: "send", operation: own ?? alike.find(isFreeForAnotherTry) };
  const running = earlier.find(({ state, pass }) => state === "attempted" && pass === moment.pass);
  if (running) return { is: "blocked", operation: running };
  return { is: "doubtful", earlier, operation: own?.state === "prepared" ? own : undefined };
}

export function canReplay({ key }: Write, { sentKey, replayUntil = 0 }: Operation, now: number): boolean {
  return key !== undefined && now < replayUntil && (key.own === undefined || key.own === sentKey);
}

/** A model that has not been shown a write's success may well make it again in other words. */
function mayBeRepeated({ state, pass, seenBy, holder }: Operation, thisPass: string): boolean {
  switch (state) {
    case "prepared":
    case "confirmed_absent":
      return false;
    case "confirmed":
      return seenBy !== thisPass;
    case "attempted":
      // Calls of one reply run side by side, and none of them is a reaction to another.
      return pass !== thisPass || holder?.background !== undefined;
    default:
      return true;
  }
}

/** The same words can mean a new write: a deployment after a fix, or a switch that is turned back. */
function hasMovedOn(write: Write, same: Operation, atTarget: readonly Operation[], moment: Moment): boolean {
  if (same.seenBy !== moment.pass) return false;
  if ((write.dependsOnLocalState || write.onlyPossible) && same.revision !== moment.revision) return true;
  const later = atTarget.slice(atTarget.indexOf(same) + 1).filter(({ state }) => state === "confirmed");
  return later.some(({ intent, pass }) => pass === moment.pass && (write.replaceable || intent !== write.intent));
}

/** An approval of a held call is for that call alone, so a rewording never takes its place. */
function isFreeForAnotherTry({ state, attempts }: Operation): boolean {
  return state === "confirmed_absent" && attempts > 0;
}
