import { isOwn } from "../store/hosts.ts";
import type { Store } from "../store/store.ts";
import { change } from "./change.ts";
import type { Locked } from "./ledger.ts";
import type { Operation } from "./operation.ts";
import { readOperation } from "./rows.ts";
import { askAgain } from "./sensitive/held.ts";

/** A cron occurrence that is to run again, for writes that did not happen or calls that have been approved. */
export interface WantedRun {
  occurrence: string;
  /** Sealed. */
  job: string;
  wantedAt: number;
}

export async function wantRun({ store, now }: Locked, occurrence: string, ...operationIds: string[]): Promise<void> {
  const ids = [...new Set([...(await wantingIds(store, occurrence)), ...operationIds])];
  const wanted = { run_wanted_at: now(), wanted_for: JSON.stringify(ids) };
  await store.updateTable("occurrences").set(wanted).where("id", "=", occurrence).execute();
}

/** This host's: no other can unseal the job, or has its gateway. */
export function readWantedRuns(store: Store): Promise<WantedRun[]> {
  const columns = ["id as occurrence", "job", "run_wanted_at as wantedAt"] as const;
  const own = store.selectFrom("occurrences").select(columns).where(isOwn(store));
  return own.where("run_wanted_at", ">", 0).$castTo<WantedRun>().execute();
}

/** Those that no run has made since. */
export async function stillWanting(store: Store, occurrence: string): Promise<Operation[]> {
  const operations = await Promise.all((await wantingIds(store, occurrence)).map((id) => readOperation(store, id)));
  return operations.filter((operation): operation is Operation => operation?.wantsRun === true);
}

/** The run is scheduled, or needed no longer. A wish that has come since stays. */
export async function clearWantedRun(store: Store, { occurrence, wantedAt }: WantedRun): Promise<void> {
  const row = store.updateTable("occurrences").where("id", "=", occurrence).where("run_wanted_at", "=", wantedAt);
  await row.set({ run_wanted_at: null }).execute();
}

/** No further run is coming, so what is still undone goes back to the owner and is not lost in silence. */
export async function giveUpRuns(ledger: Locked, occurrence: string, reason: string): Promise<void> {
  const row = ledger.store.selectFrom("occurrences").select("run_wanted_at").where("id", "=", occurrence);
  if ((await row.executeTakeFirst())?.run_wanted_at) return;
  for (const operation of await stillWanting(ledger.store, occurrence)) {
    await change(ledger, operation, { set: { wantsRun: undefined, repeatBlocked: true, reason } });
  }
  await askAgain(ledger, occurrence, reason);
}

async function wantingIds(store: Store, occurrence: string): Promise<string[]> {
  const row = await store
    .selectFrom("occurrences")
    .select("wanted_for")
    .where("id", "=", occurrence)
    .executeTakeFirst();
  return JSON.parse(row?.wanted_for ?? "[]");
}
