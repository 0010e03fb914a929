import { spawn } from "node:child_process";
import { once } from "node:events";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";
import { parseJson } from "../../../protocols/json.ts";
import { MINUTE_MS } from "../../../system/time.ts";
import { Refused, reasonOf } from "../refusal.ts";
import type { Reply, Work } from "./worker.ts";

const WORKER = join(import.meta.dirname, `worker${extname(import.meta.filename)}`);
/** So that one which hangs frees its lane. A job that is apart is beyond its reach, and is never cut short. */
const LONGEST_LOOK_MS = 5 * MINUTE_MS;

/** What the owner has asked to change never waits behind a drill, during which `serve` might end and forget it. */
const LANES: Record<keyof Work, "looking" | "changing"> = {
  status: "looking",
  drill: "looking",
  repair: "changing",
  undo: "changing",
  restore: "changing",
};

/** Work that would block `serve`'s thread or swell it. Each job has a process, and each lane runs one at a time. */
export interface Jobs {
  run<Name extends keyof Work>(name: Name, input: Parameters<Work[Name]>[1]): ReturnType<Work[Name]>;
  /** Counts what has changed outside the database. */
  revision: number;
}

export function createJobs(home: string): Jobs {
  const lanes: Record<string, Promise<unknown>> = {};
  const jobs: Jobs = {
    revision: 0,
    run(name, input) {
      const lane = LANES[name];
      const result = Promise.resolve(lanes[lane]).then(() => inProcess(home, name, input, lane === "changing"));
      lanes[lane] = result.catch(() => {}).then(() => name !== "status" && jobs.revision++);
      return result as never;
    },
  };
  return jobs;
}

async function inProcess(home: string, name: keyof Work, input: unknown, isApart: boolean): Promise<unknown> {
  const child = spawn(process.execPath, [WORKER, name, JSON.stringify(input), ...(isApart ? ["apart"] : [])], {
    env: { ...process.env, CLAWMEND_HOME: home },
    stdio: ["ignore", "pipe", "ignore"],
    windowsHide: true,
    timeout: LONGEST_LOOK_MS,
  });
  const [output] = await Promise.all([text(child.stdout), once(child, "spawn")]);
  const reply = (parseJson(output) ?? { error: "its process ended with no result" }) as Reply;
  if ("result" in reply) return reply.result;
  const reason = reasonOf(reply.error);
  throw new Refused(409, { en: `It could not be done: ${reason}`, zh: `未能完成：${reason}` });
}
