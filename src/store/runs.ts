import type { Store } from "./store.ts";

/** What the plugin knows about a run and the wire does not show. */
export interface RunFacts {
  runId: string;
  agent?: string;
  job?: { id: string; name?: string };
  /** OpenClaw's own chore, such as a heartbeat, whose answer is no task's output. */
  isChore?: boolean;
  /** When OpenClaw will abort the run, if it has a deadline. */
  deadlineAt?: number;
  /** Nobody is watching: a cron job or a heartbeat. */
  unattended: boolean;
  /** Text that reaches the channel cannot be taken back. */
  draftsAreFinal: boolean;
  /** The run's models as `provider/model`, in the order that OpenClaw tries them. */
  candidates: string[];
  /** OpenClaw may never reach the later candidates, so a permanent error could lose the turn. */
  fallbacksInDoubt?: boolean;
  /** Providers for which OpenClaw has another key to rotate to. */
  providersWithSpareKey: string[];
}

export function saveRunFacts(store: Store, traceId: string, facts: RunFacts): Promise<void> {
  return saveRunNote(store, `trace:${traceId}`, facts);
}

export function readRunFacts(store: Store, traceId: string): Promise<RunFacts | undefined> {
  return readRunNote(store, `trace:${traceId}`);
}

export async function saveRunNote(store: Store, key: string, note: unknown): Promise<void> {
  const row = { updated_at: Date.now(), note: JSON.stringify(note) };
  await store
    .insertInto("run_notes")
    .values({ key, ...row })
    .onConflict((conflict) => conflict.column("key").doUpdateSet(row))
    .execute();
}

export async function readRunNote<Note>(store: Store, key: string): Promise<Note | undefined> {
  const row = await store.selectFrom("run_notes").select("note").where("key", "=", key).executeTakeFirst();
  return row && JSON.parse(row.note);
}

export async function readRunNotes<Note>(store: Store, prefix: string): Promise<Note[]> {
  const notes = store.selectFrom("run_notes").select("note").where("key", ">=", prefix).where("key", "<", `${prefix}~`);
  return (await notes.execute()).map((row) => JSON.parse(row.note));
}

export async function pruneRuns(store: Store, before: number): Promise<void> {
  await store.deleteFrom("run_notes").where("updated_at", "<", before).execute();
}
