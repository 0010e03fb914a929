import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../../config/usage-error.ts";
import { redact } from "../../journal/redact.ts";
import type { Store } from "../../store/store.ts";
import { nowOf } from "../../store/vantage.ts";
import { MINUTE_MS } from "../../system/time.ts";
import { type JobRun, readJobRuns } from "../occurrence.ts";
import { type Operation, scopeOfKey, scopePrefix } from "../operation.ts";
import { readByPrefix } from "../rows.ts";
import type { CommonOptions } from "./types.ts";

/** OpenClaw does not wait for the plugin to note a job's start. */
const NOTE_PATIENCE_MS = 3000;
const POLL_MS = 50;
/** An older note may be left from a gateway that was killed, and about to be replaced. */
const FRESH_MS = 5000;
const IN_A_WORD = /[\p{L}\p{N}_.:@/-]/u;

export interface WholeKey {
  key: string;
  run?: JobRun;
}

/** The caller's key with what `per` adds. */
export async function wholeKey(store: Store, options: CommonOptions): Promise<WholeKey> {
  const { key, per } = options;
  if (per === undefined) return { key };
  if (per !== "occurrence") return { key: `${key}@${localPeriod(per, new Date(nowOf(store)))}` };
  const run = await findJobRun(store, options);
  return { key: `${key}@${run.occurrence}`, run };
}

export async function readByKey(store: Store, key: string): Promise<Operation | undefined> {
  return (await readByPrefix(store, scopePrefix(scopeOfKey(key)), 1))[0];
}

function localPeriod(per: "day" | "hour", now: Date): string {
  const local = new Date(now.getTime() - now.getTimezoneOffset() * MINUTE_MS).toISOString();
  return local.slice(0, (per === "day" ? "2027-01-02" : "2027-01-02T18").length);
}

/** OpenClaw tells a command nothing of the job that started it. */
async function findJobRun(store: Store, { key, job, signal }: CommonOptions): Promise<JobRun> {
  const word = redact(key);
  const isNamed = ({ jobId, name, command = "" }: JobRun): boolean =>
    job === undefined ? hasWord(command, word) : job === jobId || job === name;
  // The agent's own shell commands have the gateway's variables too.
  const isFromJob = process.env.OPENCLAW_GATEWAY_PORT !== undefined && process.env.OPENCLAW_SHELL === undefined;

  for (const deadline = performance.now() + NOTE_PATIENCE_MS; ; await sleep(POLL_MS, undefined, { signal })) {
    const running = (await readJobRuns(store)).filter((run) => run.running && run.command !== undefined);
    const named = running.filter(isNamed);
    const isLast = performance.now() > deadline;
    // Another job may be the only one just because ours has not been noted yet, so that guess waits.
    const [run, other] = named.length === 0 && isLast && isFromJob && job === undefined ? running : named;
    if (run && !other && (isLast || run.startedAt > performance.timeOrigin - FRESH_MS)) return run;
    if (isLast) throw new UsageError(cannotTell(running));
  }
}

function hasWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    if (!IN_A_WORD.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  }
  return false;
}

function cannotTell(running: JobRun[]): string {
  const jobs = running.map(({ jobId, name }) => `${jobId} (${name})`).join(", ");
  const advice = jobs
    ? `Name it with --job; running now: ${jobs}.`
    : "The plugin has noted no running --command job for --job to name; see `clawmend status`.";
  return `Nothing was run: --per occurrence cannot tell which OpenClaw cron job this is. ${advice} Outside OpenClaw, use --per day or --per hour.`;
}
