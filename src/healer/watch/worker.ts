// The process of one job. It ends when the watchdog hangs up, which that does once it has the reply.

import { messageOf } from "../../system/message-of.ts";
import { examine } from "../patient.ts";
import { tend } from "../repairs/tend.ts";
import { snapshotDatabases } from "../storage/snapshots.ts";
import type { Jobs, Message, Reply, Request } from "./job.ts";
import { healScratch } from "./scratch.ts";
import { escalateOverdue, treat } from "./treat.ts";

const JOBS: Jobs = {
  treat,
  escalateOverdue,
  tend,
  healScratch,
  saveDatabases: async (ward) => snapshotDatabases(examine(ward)),
};
/** Time for a repair to be finished or taken back. The next heal clears up after one that was cut short. */
const END_WITHIN_MS = 4000;

const hungUp = new AbortController();
let work: Promise<unknown> = Promise.resolve();

function send(message: Message): Promise<void> {
  return new Promise((resolve) => (process.connected ? process.send?.(message, () => resolve()) : resolve()));
}

process.once("message", async ({ name, ward, input }: Request) => {
  work = JOBS[name](ward, input as never, hungUp.signal, (underWay) => send({ underWay: underWay ?? null })).then(
    (result): Reply => ({ result: result ?? null }),
    (error): Reply => ({ error: messageOf(error) }),
  );
  await send((await work) as Reply);
});
// Ctrl+C reaches the whole process group.
process.on("SIGINT", () => {});
process.once("disconnect", () => {
  hungUp.abort();
  setTimeout(() => process.exit(), END_WITHIN_MS);
  void work.then(() => process.exit());
});
