import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const LOOK_EVERY_MS = 2000;
/** A collection stops the thread for some 30 ms. */
const COLLECT_AT_MOST_EVERY_MS = 20_000;
const QUIET_CPU_MS = 20;
const WORTH_BYTES = 3 * 1024 * 1024;
const YOUNG_HEAP_BYTES = 16 * 1024 * 1024;

export interface Usage {
  at: number;
  cpuMs: number;
  residentBytes: number;
}

export function isTimeToCollect(now: Usage, before: Usage, collected: Usage | undefined): boolean {
  if (now.cpuMs - before.cpuMs > QUIET_CPU_MS) return false;
  if (!collected) return true;
  return now.at - collected.at >= COLLECT_AT_MOST_EVERY_MS && now.residentBytes - collected.residentBytes > WORTH_BYTES;
}

/** For a process that stays. Whoever starts it gives Node no flags, so it sets its own. */
export function keepMemoryLow(): void {
  // Optimizing undici's parser takes some 30 MB for a moment, which malloc then never gives back.
  setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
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
  let before = usage();
  let collected: Usage | undefined;
  setInterval(() => {
    const now = usage();
    // The pages of a collection are freed after it, on another thread.
    if (collected) collected.residentBytes = Math.min(collected.residentBytes, now.residentBytes);
    if (isTimeToCollect(now, before, collected)) {
      collect();
      collected = now;
    }
    before = now;
  }, LOOK_EVERY_MS).unref();
}

function usage(): Usage {
  const { user, system } = process.cpuUsage();
  return { at: performance.now(), cpuMs: (user + system) / 1000, residentBytes: process.memoryUsage.rss() };
}

function collect(): void {
  setFlagsFromString("--expose-gc");
  const gc: NodeJS.GCFunction = runInNewContext("gc");
  // V8 refuses cached code that was made under other flags.
  setFlagsFromString("--no-expose-gc");
  gc({ type: "major", flavor: "last-resort" });
}
