import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../system/message-of.ts";
import { change } from "../change.ts";
import type { Ledger } from "../ledger.ts";
import type { Operation, Ticket } from "../operation.ts";
import { type Report, settle, withOperation } from "../settle.ts";

const PATIENCE_MS = 30_000;
const RETRY_MS = 250;
/** After so many failures, the output may be what does not fit. */
const TRIES_WITH_OUTPUT = 4;

export interface Recording {
  signal?: AbortSignal;
  warn?(message: string): void;
}

/** Only this process knows how the attempt ended, so it does not give up on the ledger at once. */
export async function record(ledger: Ledger, ticket: Ticket, report: Report, { signal, warn }: Recording) {
  const deadline = performance.now() + PATIENCE_MS;
  for (let tries = 0; ; tries++, await sleep(RETRY_MS)) {
    const result = tries < TRIES_WITH_OUTPUT ? report.result : { text: "", truncated: true };
    try {
      return (await settle(ledger, ticket, { ...report, result })) as Operation;
    } catch (error) {
      if (signal?.aborted || performance.now() > deadline) throw error;
      if (tries === 0) warn?.(`The result cannot be recorded yet (${messageOf(error)}). Trying for 30 s.`);
    }
  }
}

/** For a function that outlived its timeout, and is no longer a sender. */
export async function recordLate(ledger: Ledger, ticket: Ticket, report: Report): Promise<void> {
  await record(ledger, ticket, report, {});
  await withOperation(ledger, ticket.id, async (locked, operation) => {
    if (operation.attempts === ticket.attempt) await change(locked, operation, { set: { senders: undefined } });
  });
}
