import { sql } from "kysely";
import { isOnThisMachine } from "../system/boot.ts";
import { bootOf, isOwn, mayPrune } from "./hosts.ts";
import { precompiled } from "./precompiled.ts";
import type { Store } from "./store.ts";
import { hostOf, nowOf } from "./vantage.ts";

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

const notesAt = precompiled((store, { key }: { key: string }) => notesIn(store).where("key", "=", key));

/** From any host, since a trace id is random and a relay may serve another host's gateway. */
export async function readRunFacts(store: Store, traceId: string): Promise<RunFacts | undefined> {
  return nearest(store, await notesAt(store, { key: `trace:${traceId}` }));
}

export async function saveRunNote(store: Store, key: string, note: unknown): Promise<void> {
  const row = { updated_at: nowOf(store), note: JSON.stringify(note) };
  await store
    .insertInto("run_notes")
    .values({ key, host: hostOf(store), boot: bootOf(store) ?? "", ...row })
    .onConflict((conflict) => conflict.expression(sql`key, boot, coalesce(host, '')`).doUpdateSet(row))
    .execute();
}

export async function readRunNote<Note>(store: Store, key: string): Promise<Note | undefined> {
  return nearest(store, await notesIn(store).where(isOwn(store)).where("key", "=", key).execute());
}

export async function readRunNotes<Note>(store: Store, prefix: string): Promise<Note[]> {
  const notes = notesIn(store).where(isOwn(store)).where("key", ">=", prefix).where("key", "<", `${prefix}~`);
  return [...Map.groupBy(await notes.execute(), ({ key }) => key).values()].map((rows) => nearest(store, rows) as Note);
}

export async function pruneRuns(store: Store, before: number): Promise<void> {
  await store.deleteFrom("run_notes").where("updated_at", "<", before).where(mayPrune(store)).execute();
}

function notesIn(store: Store) {
  return store.selectFrom("run_notes").select(["key", "boot", "note"]).orderBy("updated_at", "desc");
}

/** Each boot writes a note of its own, so that a copy of this home cannot take a retry's scope from under it. */
function nearest<Note>(store: Store, newestFirst: { boot: string; note: string }[]): Note | undefined {
  const row =
    newestFirst.find(({ boot }) => boot === (bootOf(store) ?? "")) ??
    newestFirst.find(({ boot }) => isOnThisMachine(boot)) ??
    newestFirst[0];
  return row && JSON.parse(row.note);
}
