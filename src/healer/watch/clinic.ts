import { raiseAlert } from "../../review/notify/alerts.ts";
import { DAY_MS } from "../../system/time.ts";
import type { Ward } from "../patient.ts";
import type { Diagnosed, UnderWay } from "../result.ts";
import { type Outcome, runJob, type Treatment } from "./job.ts";
import type { Log } from "./log.ts";
import type { Memory } from "./memory.ts";
import { LIVENESS } from "./worth-healing.ts";

/** A fault that is still there gets another diagnosis after this long. */
const REMIND_AFTER_MS = DAY_MS;

export type Visit = Pick<Treatment, "reason" | "symptom" | "isServing">;

/** Runs the watchdog's heals, one at a time, and remembers what they left. */
export interface Clinic {
  isBusy(): boolean;
  /** Ends the heal that is running, if any. Never rejects, and yields nothing if this heal was cut short or crashed. */
  treat(ward: Ward, visit: Visit): Promise<Outcome | undefined>;
}

export function createClinic(memory: Memory, log: Log, signal: AbortSignal): Clinic {
  let running: AbortController | undefined;
  let left: string[] = [];
  let diagnosed: Diagnosed | undefined;

  /** The clock is kept here, since a repair may block the process that makes it. */
  function timeRepairs(ward: Ward, ended: AbortSignal): (underWay?: UnderWay) => void {
    let timer: NodeJS.Timeout | undefined;
    ended.addEventListener("abort", () => clearTimeout(timer));
    const escalate = (underWay: UnderWay): Promise<unknown> =>
      runJob("escalateOverdue", ward, ended, underWay).then(
        (report) => log("overdue", `Still under way: ${underWay.fix.summary.en} | ${report ?? "no diagnosis"}`),
        (error) => ended.aborted || log.problem("escalate", error),
      );
    return (underWay) => {
      clearTimeout(timer);
      if (underWay) timer = setTimeout(escalate, underWay.leftMs, underWay);
    };
  }

  function record({ status, repairs, faults, report }: Outcome, lately: Record<string, number>): void {
    if (status === "skipped") return;
    left = faults.map((fault) => fault.case);
    const hasFailed = left.some((id) => LIVENESS.includes(id));
    diagnosed = hasFailed && report ? { report, faults: faults.map(({ name }) => name) } : undefined;
    memory.escalatedAt = { ...lately, ...Object.fromEntries(faults.map(({ name }) => [name, Date.now()])) };
    if (status === "unrepaired") memory.report = report;
    const said = [...repairs, ...faults.map(({ detail }) => `Still there: ${detail}`), ...(report ? [report] : [])];
    log(status, said.join(" | ") || "No probe found a fault.");
  }

  return {
    isBusy: () => running !== undefined,
    async treat(ward, visit) {
      running?.abort();
      const own = new AbortController();
      running = own;
      const lately = Object.entries(memory.escalatedAt ?? {}).filter(([, at]) => Date.now() - at < REMIND_AFTER_MS);
      const isInRow = visit.reason === "start" || visit.reason === "escalate";
      const treatment = {
        ...visit,
        left,
        escalated: lately.map(([name]) => name),
        diagnosed: isInRow ? diagnosed : undefined,
      };
      const ended = AbortSignal.any([signal, own.signal]);
      try {
        const outcome = await runJob("treat", ward, ended, treatment, timeRepairs(ward, ended));
        if (outcome.status === "skipped" && visit.reason === "complaint") log("checked", "No probe found a new fault.");
        record(outcome, Object.fromEntries(lately));
        if (outcome.alert) raiseAlert(ward.home, outcome.alert);
        if (visit.isServing) diagnosed = undefined;
        return outcome;
      } catch (error) {
        if (!ended.aborted) log.problem("heal", error);
        return undefined;
      } finally {
        own.abort();
        if (running === own) running = undefined;
      }
    },
  };
}
