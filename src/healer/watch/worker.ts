// The process of one job. It ends when the watchdog hangs up, which that does once it has the reply.

import { examine } from "../patient.ts";
import { tend } from "../repairs/tend.ts";
import { snapshotDatabases } from "../storage/snapshots.ts";
import type { Jobs, Reply, Request, Treatment } from "./job.ts";
import { healScratch } from "./scratch.ts";
import { treat } from "./treat.ts";

const JOBS: Jobs = {
  treat,
  tend,
  healScratch,
  saveDatabases: async (ward) => snapshotDatabases(examine(ward)),
};
/** Time for a repair to be finished or taken back. The next heal clears up after one that was cut short. */
const END_WITHIN_MS = 4000;

const hungUp = new AbortController();
let work: Promise<unknown> = Promise.resolve();

process.once("message", async ({ name, ward, input }: Request) => {
  work = JOBS[name](ward, input as Treatment, hungUp.signal).then(
    (result): Reply => ({ result: result ?? null }),
    (error): Reply => ({ error: error instanceof Error ? error.message : String(error) }),
  );
  const reply = await work;
  if (process.connected) process.send?.(reply, () => {});
});
// Ctrl+C reaches the whole process group.
process.on("SIGINT", () => {});
process.once("disconnect", () => {
  hungUp.abort();
  setTimeout(() => process.exit(), END_WITHIN_MS);
  void work.then(() => process.exit());
});
