import { isAlive } from "../../system/processes.ts";
import { addressOf } from "../gateway/address.ts";
import { findGateway, type GatewayState } from "../gateway/find.ts";
import { saysReady } from "../gateway/knock.ts";
import type { Ward } from "../patient.ts";

/** A crash closes the connection, so this wait delays only the verdict on a freeze. */
const ANSWER_WITHIN_MS = 4000;
/** Of that wait, for the short question. */
const READY_WITHIN_MS = 400;
const ASK_SERVING_EVERY_MS = 3000;
const ASK_IDLE_EVERY_MS = 5000;

/**
 * Looks at the gateway as cheaply as it can. A process that was ready only has to be alive, and every few seconds to
 * say that it still is ready. Its lock, service and config are read again once it fails in either.
 */
export function createLookout(): (ward: Ward, isIdle: boolean) => Promise<GatewayState> {
  let last: GatewayState | undefined;
  let askedAt = -Infinity;
  let isTls = false;

  async function find(ward: Ward, withinMs: number): Promise<GatewayState> {
    const found = await findGateway(ward, withinMs);
    isTls = found.state === "ready" && addressOf(ward).isTls;
    return found;
  }

  return async (ward, isIdle) => {
    const ageMs = performance.now() - askedAt;
    if (last?.state === "ready" && last.process && isAlive(last.process)) {
      if (ageMs < ASK_SERVING_EVERY_MS) return last;
      const isReady = await saysReady(last.port, isTls, READY_WITHIN_MS);
      if (!isReady) last = await find(ward, ANSWER_WITHIN_MS - READY_WITHIN_MS);
    } else {
      if (last && isIdle && ageMs < ASK_IDLE_EVERY_MS) return last;
      last = await find(ward, ANSWER_WITHIN_MS);
    }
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
