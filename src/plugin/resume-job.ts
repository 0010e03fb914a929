import { loadHostKey } from "../config/host-key.ts";
import type { Ledger } from "../effects/ledger.ts";
import type { Words } from "../journal/causes.ts";
import type { HeldOutput } from "../output/held/held.ts";
import { COPY_PREFIX, copyOf } from "../output/held/job-copy.ts";
import { advance, heldAt, jobKey } from "../output/held/progress.ts";
import type { JobWhence } from "../output/held/way-back.ts";
import { quoted } from "../review/sequel.ts";
import type { Store } from "../store/store.ts";
import { type Gateway, isComing, runCopy, runsOwed } from "./effects/run-again.ts";
import type { KeptJob } from "./effects/scheduler.ts";
import type { CronEvent } from "./host.ts";

// The relay answers a copy's first request with the accepted output. So a call passes all that any call does, and an
// answer goes wherever OpenClaw delivers that job's, with the powers that it would have had.

/** Should the request reach a model after all, that has no task and no tools. */
const ONLY_DELIVERS = { message: "There is nothing to do in this run. Reply with exactly NO_REPLY.", toolsAllow: [] };

const FAILURES = {
  uncopied: (cause) => ({ en: `The job cannot be run again (${cause}).`, zh: `无法再次运行该任务（${cause}）。` }),
  unasked: (cause) => ({
    en: `The job's new run ended (${cause}) without getting it from the relay.`,
    zh: `该任务的新一次运行已结束（${cause}），但没有从中继取得该输出。`,
  }),
  undelivered: (cause) => ({
    en: `OpenClaw did not confirm its delivery (${cause}). It is not sent twice, so check the job's target.`,
    zh: `OpenClaw 未确认送达（${cause}）。不会重复发送，请先查看该任务的投递目标。`,
  }),
  unfinished: (cause) => ({
    en: `The job's new run was given the call, and then failed (${cause}). Check whether the call took effect.`,
    zh: `该任务的新一次运行收到了该调用，随后失败（${cause}）。请检查该调用是否已生效。`,
  }),
} satisfies Record<string, (cause: string) => Words>;

/** Starts a one-shot copy of the job for each accepted output of this gateway's jobs. */
export async function resumeJobs(ledger: Ledger, gateway: Gateway): Promise<void> {
  for (const held of await heldAt(ledger.store, ["due"])) {
    const { from } = held.wayBack;
    if (from?.is === "job" && from.stateDir === gateway.stateDir) await resume(ledger, gateway, from, held);
  }
}

async function resume(ledger: Ledger, { home, scheduler }: Gateway, from: JobWhence, held: HeldOutput): Promise<void> {
  const { store } = ledger;
  const { item, wayBack } = held;
  const jobs = await scheduler.list({ includeDisabled: true });
  const occurrence = wayBack.frames && from.occurrence;
  const owed = occurrence ? await runsOwed(ledger, occurrence) : [];
  if (owed.some((run) => isComing(run, jobs))) return;
  try {
    const { job: kept }: KeptJob = JSON.parse(loadHostKey(home).unseal(from.job));
    const job = jobs.find(({ id }) => id === kept.id) ?? kept;
    const payload = occurrence ? job.payload : { ...job.payload, ...ONLY_DELIVERS };
    if (payload.kind !== "agentTurn") throw new Error("it no longer runs the agent");
    const copy = { ...job, ...copyOf(job, `${from.occurrence} item ${item}`), payload };
    if (!(await advance(store, item, ["due"], "due", { awaits: jobKey(copy.id) }))) return;
    await runCopy(ledger, scheduler, copy, occurrence);
  } catch (error) {
    const failure = FAILURES.uncopied(quoted((error as Error).message));
    return void (await advance(store, item, ["due"], "failed", { failure }));
  }
  await advance(store, item, ["due"], "offered");
}

export async function noteEndOfCopy(store: Store, event: CronEvent): Promise<void> {
  const { jobId, status = "", error, delivered, deliveryError, nextRunAtMs } = event;
  if (!jobId.startsWith(COPY_PREFIX)) return;
  const [held] = await heldAt(store, ["due", "offered", "begun"], jobKey(jobId));
  if (!held?.progress) return;
  const cause = quoted(deliveryError ?? error ?? status);
  let failure: Words | undefined;
  if (held.progress.is !== "begun") {
    if (status !== "ok" && nextRunAtMs !== undefined) return;
    failure = FAILURES.unasked(cause);
  } else if (held.wayBack.frames) {
    failure = status === "ok" ? undefined : FAILURES.unfinished(cause);
  } else {
    failure = delivered ? undefined : FAILURES.undelivered(cause);
  }
  await advance(store, held.item, [held.progress.is], failure ? "failed" : "done", { failure });
}
