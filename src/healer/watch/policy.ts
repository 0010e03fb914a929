import { MINUTE_MS } from "../../system/time.ts";
import { type GatewayState, SLOWEST_START_MS } from "../gateway/find.ts";

/** A look takes a few seconds at most, so a longer gap means that the machine slept or its clock was set. */
const LONGEST_LOOK_MS = 15_000;
const FROZEN_AFTER_MS = 20_000;
/**
 * Before each start in a row. The first lets the signs of a deliberate stop appear, and after the last it gives up.
 * The start itself waits for OpenClaw's crash-loop breaker, since it can read OpenClaw's own count.
 */
const BACKOFF_MS = [1000, 5000, 30_000, 2 * MINUTE_MS, 10 * MINUTE_MS];
const STABLE_AFTER_MS = 10 * MINUTE_MS;
const AFTER_UPDATE_MS = 10_000;
const RECHECK_MS = MINUTE_MS;

/** `busy`: starting or stopping. `reviving`: someone else is about to start it. `resting`: not meant to run. */
export type Phase = "unseen" | "serving" | "busy" | "silent" | "frozen" | "down" | "reviving" | "resting";

/** Times are on a clock of the watchdog's own, which stands still while the machine sleeps. */
export interface Vigil {
  now: number;
  phase: Phase;
  since: number;
  /** It is to be started even though it did not crash. */
  isWanted: boolean;
  /** Our starts since it was last stable. */
  starts: number;
  hasServedSinceStep: boolean;
  hasGivenUp: boolean;
  notBefore: number;
}

export interface Observation {
  /** Since the last one. */
  elapsedMs: number;
  gateway: GatewayState;
  /** Our last step: once `failed` if it left a fault that stops a start, or `missed` if it left only others. */
  step: "running" | "failed" | "missed" | "over";
  isUpdating: boolean;
  /** A config, a variable or OpenClaw's version is not what it was. */
  hasChanged: boolean;
}

/** `start`: heal, then start. `retry` and `recheck` do so unless the same faults stand in the way. */
export type Step = "start" | "retry" | "recheck" | "escalate";

export function beginVigil(isWanted: boolean): Vigil {
  const history = { starts: 0, hasServedSinceStep: false, hasGivenUp: false, notBefore: 0 };
  return { now: 0, phase: "unseen", since: 0, isWanted, ...history };
}

/** It does not serve, and its next start, or the one under way, is not for us to make. */
export function awaitsStart({ phase }: Vigil): boolean {
  return phase === "resting" || phase === "busy";
}

export function decide(before: Vigil, seen: Observation): { vigil: Vigil; step?: Step } {
  const vigil = observe(before, seen);
  const { now, phase, since, starts, hasGivenUp } = vigil;
  const wait = (change?: Partial<Vigil>) => ({ vigil: { ...vigil, ...change } });
  const take = (step: Step, change: Partial<Vigil>) => ({ step, ...wait({ hasServedSinceStep: false, ...change }) });
  const givenUp = { hasGivenUp: true, notBefore: now + RECHECK_MS };
  const backoffMs = BACKOFF_MS[starts];

  if ((phase !== "down" && phase !== "frozen") || seen.step === "running") return wait();
  if (seen.step === "failed" && !vigil.hasServedSinceStep) return wait(givenUp);
  if (seen.step === "missed" && backoffMs !== undefined) return wait({ hasGivenUp: false, notBefore: 0, since: now });
  if (seen.isUpdating) return wait({ notBefore: now + AFTER_UPDATE_MS });
  if (hasGivenUp && seen.hasChanged) return take("retry", { ...givenUp, starts: 1 });
  if (now < vigil.notBefore) return wait();
  if (hasGivenUp) return take("recheck", givenUp);
  if (backoffMs === undefined) return take("escalate", givenUp);
  return now - since < backoffMs ? wait() : take("start", { starts: starts + 1, since: now });
}

function observe(before: Vigil, seen: Observation): Vigil {
  const hasSlept = seen.elapsedMs > LONGEST_LOOK_MS;
  const now = before.now + (hasSlept ? 0 : seen.elapsedMs);
  const isUnsure = hasSlept && (before.phase === "silent" || before.phase === "frozen");
  const earlier: Vigil = isUnsure ? { ...before, phase: "silent", since: now } : before;
  const phase = phaseOf(earlier, seen, now - earlier.since);
  // A silence began with the look that got no answer.
  const since = phase === earlier.phase ? earlier.since : phase === "silent" ? before.now : now;
  const vigil = { ...before, now, phase, since, isWanted: before.isWanted && phase !== "busy" && phase !== "serving" };
  if (phase !== "serving") return vigil;
  const starts = now - since >= STABLE_AFTER_MS ? 0 : vigil.starts;
  return { ...vigil, starts, hasServedSinceStep: true, hasGivenUp: false, notBefore: 0 };
}

function phaseOf({ phase, isWanted }: Vigil, { gateway, step }: Observation, lastedMs: number): Phase {
  switch (gateway.state) {
    case "remote":
      return "resting";
    case "ready":
    case "not_ready":
      return "serving";
    case "starting":
    case "stopping":
      return "busy";
    case "silent":
      // A start goes on blocking the gateway's only thread after it has said that it is ready.
      if (phase === "busy" && !gateway.isSuspended) return lastedMs < SLOWEST_START_MS ? "busy" : "frozen";
      return phase === "frozen" || (phase === "silent" && lastedMs >= FROZEN_AFTER_MS) ? "frozen" : "silent";
    case "port_taken":
      return phase === "resting" || (phase === "unseen" && !isWanted) ? "resting" : "down";
    case "not_running":
      if (gateway.how === "restarting") return "reviving";
      if (gateway.how === "crashed" || isWanted || (gateway.how === "unknown" && phase === "down")) return "down";
      // Our own restart of a frozen gateway passes through a clean stop.
      return step === "running" ? phase : "resting";
  }
}
