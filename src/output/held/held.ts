import type { Selectable } from "kysely";
import { UsageError } from "../../config/usage-error.ts";
import type { Words } from "../../journal/causes.ts";
import type { Tables } from "../../store/schema.ts";
import type { Store } from "../../store/store.ts";
import type { Candidate } from "../judgement.ts";
import type { WayBack } from "./way-back.ts";

/** `due`: the gateway has to act. `offered`: it waits for its request. `begun`: it has left, and never does again. */
export type Progress = "due" | "offered" | "begun" | "done" | "failed";

export interface HeldOutput {
  item: number;
  contract: string;
  candidates: Candidate[];
  /** The candidate that the owner accepted, counted from 1. */
  picked?: number;
  /** The owner's own text, accepted in its place. */
  edited?: string;
  /** What it was judged on, if a plain rule needs that. */
  source?: string;
  wayBack: WayBack;
  /** Once it is accepted, if it can be taken back to its work. */
  progress?: { is: Progress; at: number; failure?: Words };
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

/** Counted from 1. */
export function pickOf({ item, candidates }: HeldOutput, pick = defaultPick(candidates)): number {
  if (candidates[pick - 1]) return pick;
  throw new UsageError(`Item ${item} has no candidate ${pick}; its last is ${candidates.length}. Nothing was changed.`);
}

export function acceptedText({ candidates, picked = 0, edited }: HeldOutput): string | undefined {
  return edited ?? candidates[picked - 1]?.text;
}

export function fromRow(row: Selectable<Tables["held_outputs"]>): HeldOutput {
  const parsed = (json: string | null) => (json === null ? undefined : JSON.parse(json));
  const { item, contract, progress } = row;
  return {
    item,
    contract,
    candidates: JSON.parse(row.candidates),
    picked: row.picked ?? undefined,
    edited: parsed(row.edited),
    source: parsed(row.source),
    wayBack: parsed(row.way_back) ?? {},
    progress: progress
      ? { is: progress as Progress, at: Number(row.progress_at), failure: parsed(row.failure) }
      : undefined,
  };
}
