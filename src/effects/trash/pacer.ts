import { setImmediate as yieldToOthers } from "node:timers/promises";

const BETWEEN_YIELDS_MS = 10;

/** Long work on the gateway's thread awaits this at each step, so that other work gets its turn. */
export function createPacer(): () => Promise<void> {
  let yieldedAt = performance.now();
  return async () => {
    if (performance.now() < yieldedAt + BETWEEN_YIELDS_MS) return;
    await yieldToOthers();
    yieldedAt = performance.now();
  };
}
