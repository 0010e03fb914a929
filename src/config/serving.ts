import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { writeWhole } from "../system/write-whole.ts";
import { ensureHome } from "./home.ts";

const servingSchema = z.object({ pid: z.int().positive(), host: z.string(), port: z.int() });

type Address = { host: string; port: number };

function servingPath(home: string): string {
  return join(home, "serving.json");
}

/** So that `page` finds a `serve` that was given its address as options. */
export function noteServing(home: string, { host, port }: Address): void {
  try {
    ensureHome(home);
    writeWhole(servingPath(home), JSON.stringify({ pid: process.pid, host, port }), { mode: 0o600 });
  } catch {
    // A full disk must not keep the relay from starting.
  }
}

/** Of the `serve` that started last, if it still runs. */
export function findServing(home: string): Address | undefined {
  try {
    const { pid, ...address } = servingSchema.parse(JSON.parse(readFileSync(servingPath(home), "utf8")));
    process.kill(pid, 0);
    return address;
  } catch {
    return undefined;
  }
}
