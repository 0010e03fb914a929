import type { Store } from "./store.ts";

/** What the plugin knows about a run and the wire does not show. */
export interface RunFacts {
  runId: string;
  /** When OpenClaw will abort the run, if it has a deadline. */
  deadlineAt?: number;
  /** Nobody is watching: a cron job or a heartbeat. */
  unattended: boolean;
  /** Text that reaches the channel cannot be taken back. */
  draftsAreFinal: boolean;
  /** The run's models as `provider/model`, in the order that OpenClaw tries them. */
  candidates: string[];
  /** Providers for which OpenClaw has another key to rotate to. */
  providersWithSpareKey: string[];
}

export async function saveRunFacts(store: Store, traceId: string, facts: RunFacts): Promise<void> {
  const row = { updated_at: Date.now(), facts: JSON.stringify(facts) };
  await store
    .insertInto("runs")
    .values({ trace_id: traceId, ...row })
    .onConflict((conflict) => conflict.column("trace_id").doUpdateSet(row))
    .execute();
}

export async function readRunFacts(store: Store, traceId: string): Promise<RunFacts | undefined> {
  const row = await store.selectFrom("runs").select("facts").where("trace_id", "=", traceId).executeTakeFirst();
  return row && JSON.parse(row.facts);
}
