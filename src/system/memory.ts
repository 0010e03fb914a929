import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const LOOK_EVERY_MS = 2000;
/** A collection stops the thread for some 30 ms and drops optimized code, so a pause between turns is not enough. */
const QUIET_FOR_MS = 20_000;
/** Nothing is optimized yet. */
const EARLY_MS = 6000;
const QUIET_CPU_MS = 50;
const WORTH_BYTES = 3 * 1024 * 1024;
const YOUNG_HEAP_BYTES = 16 * 1024 * 1024;

export interface Standing {
  runningMs: number;
  quietMs: number;
  /** Since the last collection. Infinite before the first. */
  grownBytes: number;
}

export function isTimeToCollect({ runningMs, quietMs, grownBytes }: Standing): boolean {
  return grownBytes > WORTH_BYTES && quietMs >= (runningMs <= EARLY_MS ? LOOK_EVERY_MS : QUIET_FOR_MS);
}

/** For a process that stays. Whoever starts it gives Node no flags, so it sets its own. */
export function keepMemoryLow(): void {
  // Optimizing undici's parser takes some 30 MB for a moment, which malloc then never gives back.
  setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
  // Waking other threads costs more than their help saves on a young heap this small.
  setFlagsFromString("--no-parallel-scavenge");
  limitYoungHeap();
  collectWhenQuiet();
}

/** Many open streams would take it past 100 MB. Its limit is fixed before any code runs, but not its rate of growth. */
function limitYoungHeap(): void {
  let factor = 2;
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space");
    const wanted = (young?.space_size ?? 0) < YOUNG_HEAP_BYTES ? 2 : 1;
    if (wanted !== factor) setFlagsFromString(`--semi-space-growth-factor=${wanted}`);
    factor = wanted;
  }).observe({ type: "gc" });
}

/** V8 keeps what a start or a busy minute took, since at rest its heap never fills. */
function collectWhenQuiet(): void {
  let [cpuBeforeMs, runningMs, quietMs, leastBytes] = [cpuMs(), 0, 0, -Infinity];
  setInterval(() => {
    const bytes = process.memoryUsage.rss();
    runningMs += LOOK_EVERY_MS;
    quietMs = cpuMs() - cpuBeforeMs > QUIET_CPU_MS ? 0 : quietMs + LOOK_EVERY_MS;
    // The pages of a collection are freed after it, on another thread.
    leastBytes = Math.min(leastBytes, bytes);
    if (isTimeToCollect({ runningMs, quietMs, grownBytes: bytes - leastBytes })) {
      collect();
      [quietMs, leastBytes] = [0, bytes];
    }
    cpuBeforeMs = cpuMs();
  }, LOOK_EVERY_MS).unref();
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function collect(): void {
  setFlagsFromString("--expose-gc");
  const gc: NodeJS.GCFunction = runInNewContext("gc");
  // V8 refuses cached code that was made under other flags.
  setFlagsFromString("--no-expose-gc");
  gc({ type: "major", flavor: "last-resort" });
}
