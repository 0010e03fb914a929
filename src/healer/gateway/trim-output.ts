// A program that keeps a gateway's output small while it runs. It is beside the output, not in a pipe before it, so
// the gateway comes to no harm if it dies.
import { statSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { identify, isAlive } from "../../system/processes.ts";
import { readTail } from "../../system/tail.ts";

const MOST_BYTES = 2 * 1024 * 1024;
const EVERY_MS = 2000;

const [file = "", pid] = process.argv.slice(2);
process.title = "clawmend-trim";
for (const gateway = identify(Number(pid)); isAlive(gateway); await sleep(EVERY_MS)) {
  // The gateway appends, so it goes on at the new end.
  if (statSync(file).size > MOST_BYTES) writeFileSync(file, readTail(file, MOST_BYTES / 8));
}
