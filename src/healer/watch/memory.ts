import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { identify, isAlive } from "../../system/processes.ts";
import { writeWhole } from "../../system/write-whole.ts";

const memorySchema = z.object({
  pid: z.number().optional(),
  /** What it last said of the gateway, for `status`. */
  gateway: z.string().optional(),
  hasGivenUp: z.boolean().optional(),
  /** The owner has been told that the gateway is down, and not yet that it is back. */
  isDownTold: z.boolean().optional(),
  /** The `thisSession` in which it last saw the gateway run. */
  sawGatewayIn: z.string().optional(),
  /** When each fault was last escalated, by its name. */
  escalatedAt: z.record(z.string(), z.number()).optional(),
  /** The latest diagnosis. */
  report: z.string().optional(),
  databasesSavedAt: z.number().optional(),
  /** Its answer to `heal --test-trigger`. */
  test: z.object({ id: z.string(), isDone: z.boolean(), error: z.string().optional() }).optional(),
});

/** What outlasts a restart of the watchdog. */
export type Memory = z.output<typeof memorySchema>;

export function readMemory(folder: string): Memory {
  try {
    return memorySchema.parse(JSON.parse(readFileSync(join(folder, "memory.json"), "utf8")));
  } catch {
    return {};
  }
}

/** The result writes only what differs from the last that it wrote. */
export function memoryWriter(folder: string): (memory: Memory) => void {
  let written = "";
  return (memory) => {
    const text = JSON.stringify(memory);
    if (text !== written) writeWhole(join(folder, "memory.json"), text, { mode: 0o600 });
    written = text;
  };
}

/** Names this boot of the machine, or this run of the container. A shutdown stops the gateway as cleanly as its owner. */
export function thisSession(): string {
  return identify(1).born;
}

export function isThisSession(session: string | undefined): boolean {
  if (session === undefined) return false;
  return process.platform === "linux" ? session === thisSession() : isAlive({ pid: process.pid, born: session });
}
