import type { Operation } from "./operation.ts";
import type { Write } from "./write.ts";

/** A write as the ledger compares it. */
export type Hashed = Write & { payloadHash: string };

export interface Moment {
  pass: string;
  /** Changes whenever local work is done. */
  revision: string | undefined;
  /** The model has said that it means to repeat a success that it knows of. */
  meantAgain?: boolean;
  now: number;
}

export type Decision =
  /** Nothing like it has been sent. `operation` is the record of an earlier try that came to nothing. */
  | { is: "send"; operation?: Operation }
  /** The service will answer the repeat without acting twice. */
  | { is: "replay"; operation: Operation }
  | { is: "done"; operation: Operation }
  /** The same write is under way, unknown or abandoned; or it may be one that is still running, or an approved one. */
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

  const approved = same?.approved ? undefined : alike.find((one) => one.approved && one.state === "confirmed_absent");
  if (approved) return { is: "blocked", operation: approved };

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
function mayBeRepeated({ state, pass, seenBy, holder, onlyPossible }: Operation, thisPass: string): boolean {
  switch (state) {
    case "prepared":
    case "confirmed_absent":
      return false;
    case "confirmed":
      // A script that ended well and is given other arguments is nearly always a search.
      return seenBy !== thisPass && !onlyPossible;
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
  if (moment.meantAgain) return true;
  const followsState = write.dependsOnLocalState || write.onlyPossible || write.replaceable;
  if (followsState && same.pass === moment.pass && same.revision !== moment.revision) return true;
  const later = atTarget.slice(atTarget.indexOf(same) + 1).filter(({ state }) => state === "confirmed");
  return later.some(({ intent, pass }) => pass === moment.pass && (write.replaceable || intent !== write.intent));
}

function isFreeForAnotherTry({ state, attempts }: Operation): boolean {
  return state === "confirmed_absent" && attempts > 0;
}
