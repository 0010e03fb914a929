import { isAlive } from "../../system/processes.ts";
import { findGateway, type GatewayState } from "../gateway/find.ts";
import type { Ward } from "../patient.ts";

/** A crash closes the connection, so this wait delays only the verdict on a freeze. */
const ANSWER_WITHIN_MS = 4000;
const ASK_SERVING_EVERY_MS = 3000;
const ASK_IDLE_EVERY_MS = 5000;

/** Looks at the gateway as cheaply as it can: between two questions, a known process only has to be alive. */
export function createLookout(): (ward: Ward, isIdle: boolean) => Promise<GatewayState> {
  let last: GatewayState | undefined;
  let askedAt = -Infinity;

  return async (ward, isIdle) => {
    const ageMs = performance.now() - askedAt;
    if (last?.state === "ready" && last.process && ageMs < ASK_SERVING_EVERY_MS && isAlive(last.process)) return last;
    if (last && isIdle && ageMs < ASK_IDLE_EVERY_MS) return last;
    last = await findGateway(ward, ANSWER_WITHIN_MS);
    askedAt = performance.now();
    return last;
  };
}

/** Returns the time since its last call. Only one of the two clocks runs during sleep, and only one can be set. */
export function createStopwatch(): () => number {
  let [wall, steady] = [Date.now(), performance.now()];
  return () => {
    const elapsedMs = Math.max(Date.now() - wall, performance.now() - steady);
    [wall, steady] = [Date.now(), performance.now()];
    return elapsedMs;
  };
}
