import { setTimeout as sleep } from "node:timers/promises";

/**
 * For long work in batches. Call the result between two: it rests for as long as the last took. SQLite's lock has no
 * queue, so without a rest another process's write could miss it for seconds, and a turn would wait at every step.
 */
export function createPace(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    await sleep(performance.now() - since);
    since = performance.now();
  };
}
