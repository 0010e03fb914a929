import { fork } from "node:child_process";
import { extname, join } from "node:path";
import type { NewAlert } from "../../review/notify/alerts.ts";
import { MINUTE_MS } from "../../system/time.ts";
import type { Ward } from "../patient.ts";
import type { Diagnosed, HealResult, UnderWay } from "../result.ts";
import type { SnapshotResult } from "../storage/snapshots.ts";
import type { Step } from "./policy.ts";

const WORKER = join(import.meta.dirname, `worker${extname(import.meta.filename)}`);
/** Room for the slowest boot, and for a coding agent after it. */
const LONGEST_MS = 40 * MINUTE_MS;
const END_WITHIN_MS = 5000;

/**
 * `prepare` is for a start that is not ours. The last three heal only if a probe finds a new fault, and a `complaint`
 * has the providers asked too.
 */
export type Reason = Step | "prepare" | "edit" | "routine" | "complaint";

export interface Treatment {
  reason: Reason;
  symptom: string;
  isServing: boolean;
  /** The faults that have been escalated lately. */
  escalated: string[];
  /** The cases that the last heal left. */
  left: string[];
  /** Of the last start, if that failed and no gateway has served since. */
  diagnosed?: Diagnosed;
}

export interface Outcome {
  /** `skipped`: nothing new was found, so there was no heal. */
  status: HealResult["status"] | "skipped";
  repairs: string[];
  faults: { name: string; case: string; detail: string; blocksStart?: boolean }[];
  report?: string;
  /** For the watchdog to raise, since on a full disk only its memory can keep one. */
  alert?: NewAlert;
}

export type Tell = (underWay?: UnderWay) => Promise<void>;

export interface Jobs {
  treat(ward: Ward, treatment: Treatment, signal: AbortSignal, tell: Tell): Promise<Outcome>;
  /** Returns the diagnosis. */
  escalateOverdue(ward: Ward, underWay: UnderWay, signal: AbortSignal): Promise<string | undefined>;
  saveDatabases(ward: Ward): Promise<SnapshotResult[]>;
  tend(ward: Ward): Promise<HealResult | undefined>;
  healScratch(ward: Ward): Promise<void>;
}

export interface Request {
  name: keyof Jobs;
  ward: Ward;
  input: unknown;
}

export type Reply = { result: unknown } | { error: string };
export type Message = Reply | { underWay: UnderWay | null };

/**
 * Each job has a process of its own. So a probe that reads a large database cannot blind the watchdog, a crash in a
 * repair cannot end it, and the memory is given back.
 */
export function runJob<Name extends keyof Jobs>(
  name: Name,
  ward: Ward,
  signal: AbortSignal,
  input?: Parameters<Jobs[Name]>[1],
  onRepair?: (underWay?: UnderWay) => void,
): ReturnType<Jobs[Name]> {
  return new Promise<unknown>((resolve, reject) => {
    const worker = fork(WORKER, { env: ward.env, execArgv: [], stdio: ["ignore", "ignore", "inherit", "ipc"] });
    const end = (): void => {
      if (worker.connected) worker.disconnect();
      setTimeout(() => worker.kill("SIGKILL"), END_WITHIN_MS).unref();
    };
    const limit = setTimeout(end, LONGEST_MS);
    signal.addEventListener("abort", end);
    worker.on("message", (reply: Message) => {
      if ("underWay" in reply) return onRepair?.(reply.underWay ?? undefined);
      if ("error" in reply) reject(new Error(reply.error));
      else resolve(reply.result);
      end();
    });
    worker.on("error", reject);
    worker.on("exit", (code, killedBy) => {
      clearTimeout(limit);
      signal.removeEventListener("abort", end);
      reject(new Error(`its process ended with ${killedBy ?? `exit code ${code}`}`));
    });
    worker.send({ name, ward, input } satisfies Request);
  }) as ReturnType<Jobs[Name]>;
}
