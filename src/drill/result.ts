import { setTimeout as sleep } from "node:timers/promises";
import type { JournalEvent } from "../journal/event.ts";
import type { Heard } from "./ask.ts";
import type { Exchange } from "./exchange.ts";

const TIME_LIMIT_MS = 30_000;

export interface DrillResult {
  name: string;
  passed: boolean;
  /** What the relay did, from its journal, as `class → action`; or the steps that the ledger took. */
  fired: string[];
  /** From the request to its answer; for an outage, from the provider's return. The slowest, of several. */
  recoveryMs?: number;
  /** How many writes the sandbox endpoint stored. */
  writes?: number;
  /** What went wrong. */
  problem?: string;
}

export function firedIn(events: readonly JournalEvent[]): string[] {
  const decisions = events.filter(({ action, attempt }) => action !== "drop" && (action !== "answer" || attempt > 1));
  return [...new Set(decisions.map((event) => (event.class ? `${event.class} → ${event.action}` : event.action)))];
}

export function inTime<Value>(run: Promise<Value>): Promise<Value> {
  const limit = sleep(TIME_LIMIT_MS, undefined, { ref: false }).then(() => {
    throw new Error(`there was no answer within ${TIME_LIMIT_MS / 1000} s`);
  });
  return Promise.race([run, limit]);
}

export function demand(holds: unknown, problem: string): asserts holds {
  if (!holds) throw new Error(problem);
}

export function demandAnswer(heard: Heard, exchange: Exchange | undefined): void {
  demand(heard.status === 200 && !heard.broken, `the client got status ${heard.status}, or a broken stream`);
  demand(heard.text === exchange?.answered, "the client did not get the sound reply byte for byte");
}
