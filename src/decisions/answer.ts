import { UsageError } from "../config/usage-error.ts";
import type { Ledger } from "../effects/ledger.ts";
import type { Ruling } from "../output/held/answer.ts";
import { BreaksContract, checkEdit } from "../output/held/edit.ts";
import { findItem } from "../review/queue.ts";
import { type Answer, giveVerdict } from "./verdicts.ts";

export type { Answer };

export interface Decision extends Omit<Ruling, "edit"> {
  /** An edit: the owner's own text, in place of the picked candidate's. */
  text?: string;
  /** Accepts an edit that breaks its contract. */
  despiteProblems?: boolean;
}

/** Decides an item, with or without an edit. The plugin takes no edits, and so need not carry the contracts' code. */
export async function answer(ledger: Ledger, decision: Decision, home: string): Promise<Answer> {
  const { text, despiteProblems, ...ruling } = decision;
  if (text === undefined) return giveVerdict(ledger, ruling, home);
  if (ruling.verdict !== "approved") throw new UsageError("An edit can only be approved, so nothing was changed.");
  const problems = await checkEdit(home, ledger.store, ruling.id, text, ruling.pick);
  // Whoever comes second is told of the first decision, not of their text.
  if (problems.length > 0 && !despiteProblems && (await findItem(ledger.store, ruling.id)).status === "open") {
    throw new BreaksContract(problems);
  }
  return giveVerdict(ledger, { ...ruling, edit: { text, problems } }, home);
}
