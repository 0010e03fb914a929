import type { Store } from "../../store/store.ts";
import { nowOf } from "../../store/vantage.ts";

// The journal knows a model request by its trace and a write by its operation. The plugin, which sees both, notes
// which work each is a part of: a trace of a turn, and a turn of a job's occurrence or of the turn that it resumes.

const OPERATION = /^([\da-f]{20}-)[\da-f]{12}-\d+$/;
const DEPTH = 2;
const MOST_PARTS = 500;

export interface Work {
  id: string;
  task?: string;
}

export async function notePart(store: Store, part: string, { id: whole, task }: Work): Promise<void> {
  const at = nowOf(store);
  await store
    .insertInto("run_parts")
    .values({ part, whole, at, task })
    .onConflict((conflict) => conflict.columns(["part", "whole"]).doUpdateSet({ at }))
    .execute();
}

/** The work that each of these runs belongs to, or the run itself. Of several, the latest. */
export async function worksOf(store: Store, runs: readonly string[]): Promise<Map<string, Work>> {
  const works = new Map(runs.map((run): [string, Work] => [run, { id: OPERATION.exec(run)?.[1] ?? run }]));
  for (let level = 0; level < DEPTH && works.size > 0; level++) {
    const ids = [...new Set([...works.values()].map(({ id }) => id))];
    const rows = await store.selectFrom("run_parts").selectAll().where("part", "in", ids).orderBy("at").execute();
    const wholes = new Map(rows.map((row) => [row.part, row]));
    for (const [run, work] of works) {
      const row = wholes.get(work.id);
      if (row) works.set(run, { id: row.whole, task: row.task ?? work.task });
    }
  }
  return works;
}

/** The work and its latest parts, with the task that they were noted under. */
export async function partsOf(store: Store, id: string): Promise<{ runs: string[]; task?: string }> {
  const runs = [id];
  let task: string | undefined;
  for (let level = 0, wholes = [id]; level < DEPTH && wholes.length > 0; level++) {
    const parts = store.selectFrom("run_parts").select(["part", "task"]).where("whole", "in", wholes);
    const rows = await parts.orderBy("at", "desc").limit(MOST_PARTS).execute();
    wholes = rows.map(({ part }) => part);
    runs.push(...wholes);
    task ??= rows.find((row) => row.task)?.task ?? undefined;
  }
  return { runs, task };
}

export function isScope(id: string): boolean {
  return /^[\da-f]{20}-$/.test(id);
}

/** For work that no plugin has described, such as that of `clawmend run`. */
export async function tasksOfOperations(store: Store, ids: readonly string[]): Promise<Map<string, string>> {
  const operations = ids.filter((id) => OPERATION.test(id));
  if (operations.length === 0) return new Map();
  const rows = await store.selectFrom("operations").select(["id", "task"]).where("id", "in", operations).execute();
  return new Map(rows.map(({ id, task }) => [id, task]));
}
