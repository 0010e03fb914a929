import type { Store } from "../../store/store.ts";
import { eventsOf } from "../read.ts";
import { stepOf } from "./describe.ts";
import { isScope, partsOf, tasksOfOperations, type Work, worksOf } from "./parts.ts";
import type { Timeline } from "./steps.ts";

const MOST_STEPS = 1000;

/** All that happened in the work that this run, trace, operation or subject belongs to. */
export async function readTimeline(store: Store, name: string): Promise<Timeline | undefined> {
  const work = (await worksOf(store, [name])).get(name) as Work;
  const { runs, task } = await partsOf(store, work.id);
  const newest = store
    .selectFrom("journal")
    .selectAll()
    .orderBy("id", "desc")
    .limit(MOST_STEPS + 1);
  const rows = await newest.where("run", "in", [name, ...runs]).execute();
  if (isScope(work.id))
    rows.push(...(await newest.where("run", ">", work.id).where("run", "<", `${work.id}~`).execute()));
  // The relay writes its events in batches, so their ids run later than their times.
  const events = eventsOf([...new Map(rows.map((row) => [row.id, row])).values()]).sort(
    (a, b) => a.at - b.at || a.id - b.id,
  );
  if (events.length === 0) return undefined;

  const steps = events.slice(-MOST_STEPS).map(stepOf);
  const operation = steps.find((step) => step.operation)?.operation ?? "";
  return {
    id: work.id,
    task: work.task ?? task ?? (await tasksOfOperations(store, [operation])).get(operation),
    steps,
    isCut: events.length > MOST_STEPS,
  };
}
