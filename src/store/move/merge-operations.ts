import type { Selectable } from "kysely";
import { withdrawItem } from "../../review/queue.ts";
import type { State } from "../operations.ts";
import type { Tables } from "../schema.ts";
import type { Store } from "../store.ts";
import { nowOf } from "../vantage.ts";
import { batchesOf } from "./batches.ts";

type Row = Selectable<Tables["operations"]>;

/** Of two records of one write, the one that says more against sending it again is kept. */
const CAUTION: Record<State, number> = {
  confirmed: 4,
  attempted: 3,
  reconciling: 3,
  unknown: 3,
  abandoned: 2,
  prepared: 1,
  confirmed_absent: 0,
};

/** A write that both stores have a record of. */
export interface Overlap {
  id: string;
  /** The state of each record. */
  here: string;
  there: string;
  kept: "here" | "there";
}

export interface Merge {
  /** The id in the database, for those of the file's operations that share a target with its own. */
  ids: Map<string, string>;
  /** The file's operations that give way. */
  dropped: Set<string>;
  /** The least `turn` of those that replace one, so that a ticket for the replaced one is void. */
  turns: Map<string, number>;
  overlaps: Overlap[];
}

/** Decides what becomes of operations whose ids the database has already, and deletes those of its own that give way. */
export async function makeRoom(file: Store, shared: Store): Promise<Merge> {
  const merge: Merge = { ids: new Map(), dropped: new Set(), turns: new Map(), overlaps: [] };
  for (const prefix of await commonTargets(file, shared)) {
    const unmatched = await atTarget(shared, prefix);
    let count = unmatched.length;
    // The newest record of a payload is the one that decides, so they are paired from the end.
    const pairs = (await atTarget(file, prefix)).reverse().map((ours) => {
      const at = unmatched.findLastIndex((theirs) => isSameWrite(ours, theirs));
      return { ours, theirs: at < 0 ? undefined : unmatched.splice(at, 1)[0] };
    });
    for (const { ours, theirs } of pairs.reverse()) {
      merge.ids.set(ours.id, theirs?.id ?? `${prefix}${++count}`);
      if (theirs) await keepOne(shared, merge, ours, theirs);
    }
  }
  return merge;
}

async function keepOne(shared: Store, merge: Merge, ours: Row, theirs: Row): Promise<void> {
  const kept = CAUTION[ours.state as State] > CAUTION[theirs.state as State] ? "here" : "there";
  merge.overlaps.push({ id: theirs.id, here: ours.state, there: theirs.state, kept });
  if (kept === "there") return void merge.dropped.add(ours.id);
  const { review, turn } = JSON.parse(theirs.detail);
  if (review) await withdrawItem(shared, review.id, nowOf(shared));
  merge.turns.set(ours.id, turn + 1);
  await shared.deleteFrom("operations").where("id", "=", theirs.id).execute();
}

/** A caller's key has one record, whatever it was used for. */
function isSameWrite(ours: Row, theirs: Row): boolean {
  return ours.scope.startsWith("key:") || (ours.intent === theirs.intent && ours.payload_hash === theirs.payload_hash);
}

async function commonTargets(file: Store, shared: Store): Promise<Set<string>> {
  const prefixes = new Set<string>();
  for await (const rows of batchesOf<Row>(file, "operations", "id")) {
    const ids = rows.map(({ id }) => id);
    for (const { id } of await shared.selectFrom("operations").select("id").where("id", "in", ids).execute()) {
      prefixes.add(id.replace(/\d+$/, ""));
    }
  }
  return prefixes;
}

function atTarget(store: Store, prefix: string): Promise<Row[]> {
  const all = store.selectFrom("operations").selectAll().orderBy("seq");
  return all.where("id", ">=", prefix).where("id", "<", `${prefix}~`).execute();
}
