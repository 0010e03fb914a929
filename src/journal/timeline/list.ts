import { sql } from "kysely";
import type { Store } from "../../store/store.ts";
import { eventsOf } from "../read.ts";
import { stepOf } from "./describe.ts";
import { tasksOfOperations, type Work, worksOf } from "./parts.ts";
import type { RunSummary } from "./steps.ts";

/** Word for word as in the index `journal_of_note`, or it would not be used. */
const EVENTFUL = sql<boolean>`part <> 'drill' and action <> 'answer' and action <> 'prepare' and action <> 'attempt' and action <> 'confirm'`;
const REAL = sql<boolean>`part <> 'drill'`;
/** A page ends early where its runs have more events than this. */
const MOST_EVENTS = 1000;

export interface RunQuery {
  /** Leaves out those in which all went well at the first try. */
  onlyEventful?: boolean;
  before?: string;
  limit: number;
}

/** Newest first. */
export async function listRuns(store: Store, query: RunQuery): Promise<{ rows: RunSummary[]; before?: string }> {
  const before = Number(query.before ?? Number.MAX_SAFE_INTEGER);
  const wanted = store.selectFrom("journal").where(query.onlyEventful ? EVENTFUL : REAL);
  const older = wanted.select(["id", "run"]).where("id", "<", before).orderBy("id", "desc").limit(MOST_EVENTS);
  const events = await older.$narrowType<{ run: string }>().execute();
  if (events.length === 0) return { rows: [] };
  const runs = [...new Set(events.map(({ run }) => run))];
  const works = await worksOf(store, runs);

  const later = query.before
    ? await wanted.select("run").where("run", "in", runs).where(sql`id + 0`, ">=", before).execute()
    : [];
  const listed = new Set(later.map(({ run }) => works.get(run as string)?.id));
  const page = new Map<string, Work>();
  const end = events.findIndex(({ run }) => {
    const work = works.get(run) as Work;
    if (page.has(work.id) || listed.has(work.id)) return false;
    return page.size >= query.limit || !page.set(work.id, work);
  });
  const last = end >= 0 ? events[end - 1] : events[MOST_EVENTS - 1];
  const shown = runs.filter((run) => page.has(works.get(run)?.id as string));
  return { rows: await summarize(store, [...page.values()], shown, works), before: last && String(last.id) };
}

async function summarize(store: Store, page: Work[], runs: string[], works: Map<string, Work>): Promise<RunSummary[]> {
  if (page.length === 0) return [];
  const latestIds = store
    .selectFrom("journal")
    .select(store.fn.max<number>("id").as("id"))
    .where("run", "in", runs)
    .groupBy("run");
  const latest = eventsOf(
    await store.selectFrom("journal").selectAll().where("id", "in", latestIds).orderBy("at", "desc").execute(),
  );
  const tasks = await tasksOfOperations(store, runs);
  const byWork = Map.groupBy(latest, ({ run }) => works.get(run)?.id);
  return page.flatMap(({ id, task }) => {
    const events = byWork.get(id) ?? [];
    if (!events[0]) return [];
    const { at, tone, text } = stepOf(events[0]);
    const named = task ?? events.map(({ run }) => works.get(run)?.task ?? tasks.get(run)).find(Boolean);
    const model = events.flatMap((event) => (event.part === "relay" ? event.model : []))[0];
    return { id, at, task: named, model, tone, summary: text };
  });
}
