import { type Runner, runTool } from "./run-program.ts";

const COLUMNS = ["pid=", "ppid=", "stat=", "lstart=", "command="].flatMap((column) => ["-o", column]);
const ROW = /^ *(\d+) +(\d+) +([^Z\s])\S* +(\w+ \w+ +\d+ [\d:]+ \d+) +(.*)/gm;

export interface PsRow {
  pid: number;
  parent: number;
  /** One letter. */
  state: string;
  startedAt: number;
  command: string;
}

/** For systems with no /proc. Processes that have ended are left out. */
export async function ps(selection: string[], run: Runner = runTool): Promise<PsRow[]> {
  const { stdout } = await run("/bin/ps", [...selection, ...COLUMNS]);
  return Array.from(stdout.matchAll(ROW), ([, pid, parent, state = "", start, command = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    state,
    startedAt: Date.parse(`${start} UTC`),
    command,
  }));
}
