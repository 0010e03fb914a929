import { procStat, readProc } from "./proc.ts";

/** Far more than the few bytes with which a spinning thread wakes the others. */
const STEP_BYTES = 65_536;

/**
 * The result says whether a process's main thread waits for a disk, or has read, written or been paged in since the
 * last call, which the first call assumes. Only Linux tells. Time on the processor does not count: an endless loop
 * has that too.
 */
export function followProgress(): (pid: number) => boolean {
  let last = -1;
  return (pid) => {
    const thread = `${pid}/task/${pid}`;
    const { state, majorFaults = 0 } = procStat(thread) ?? {};
    const [, read = 0, written = 0] = /^rchar: (\d+)\nwchar: (\d+)/.exec(readProc(`${thread}/io`) ?? "") ?? [];
    const before = last;
    last = Math.floor((Number(read) + Number(written)) / STEP_BYTES) + majorFaults;
    return state === "D" || last > before;
  };
}
