import type { Selectable } from "kysely";
import type { Tables } from "../../store/schema.ts";
import type { Store } from "../../store/store.ts";
import type { Candidate } from "../judgement.ts";

export interface HeldOutput {
  item: number;
  contract: string;
  candidates: Candidate[];
  /** The candidate that the owner accepted, counted from 1. */
  picked?: number;
}

export async function readHeld(store: Store, item: number): Promise<HeldOutput> {
  return fromRow(await store.selectFrom("held_outputs").selectAll().where("item", "=", item).executeTakeFirstOrThrow());
}

export async function heldInRun(store: Store, run: string, contract: string): Promise<HeldOutput[]> {
  const query = store.selectFrom("held_outputs").selectAll().where("run", "=", run).where("contract", "=", contract);
  return (await query.orderBy("item").execute()).map(fromRow);
}

/** What a plain `approve` accepts, counted from 1: a readable one with the fewest problems, and the first of equals. */
export function defaultPick(candidates: readonly Candidate[]): number {
  const isMalformed = ({ problems }: Candidate): number => Number(problems.some(({ kind }) => kind === "form"));
  const [best] = candidates.toSorted(
    (a, b) => isMalformed(a) - isMalformed(b) || a.problems.length - b.problems.length,
  );
  return candidates.indexOf(best as Candidate) + 1;
}

function fromRow({ item, contract, candidates, picked }: Selectable<Tables["held_outputs"]>): HeldOutput {
  return { item, contract, candidates: JSON.parse(candidates), picked: picked ?? undefined };
}
