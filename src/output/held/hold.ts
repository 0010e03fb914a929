import type { Language, Words } from "../../journal/causes.ts";
import { maskName } from "../../journal/mask-name.ts";
import { oneLine } from "../../journal/one-line.ts";
import { redact } from "../../journal/redact.ts";
import type { Evidence } from "../../review/item.ts";
import { openItem } from "../../review/queue.ts";
import type { Store } from "../../store/store.ts";
import { inTransaction, LOCK_PATIENCE_MS } from "../../store/transaction.ts";
import { nowOf } from "../../store/vantage.ts";
import type { Candidate } from "../judgement.ts";
import { excerpt } from "./describe.ts";
import { defaultPick, heldInRun } from "./held.ts";
import { type CallFrame, framed, type WayBack } from "./way-back.ts";

const LONGEST_EVIDENCE = 300;

export interface Hold {
  contract: string;
  run: string;
  task: string;
  language: Language;
  reason: Words;
  /** The output that was judged comes before its rival. Those of a tool call have a `frame`, if only null. */
  candidates: (Candidate & { frame?: CallFrame | null })[];
  /** What a plain rule compares the output with. */
  source?: string;
  from?: WayBack["from"];
  /** Names the request that is to get the accepted output. */
  awaits?: string;
}

/** Puts an output to the owner, and returns the review item's id. */
export async function holdOutput(store: Store, hold: Hold): Promise<number> {
  const { contract, run, language, source, from, awaits } = hold;
  const candidates = hold.candidates.filter(
    (one, index, all) => index === all.findIndex(({ model, text }) => model === one.model && text === one.text),
  );
  if (candidates.length === 0) throw new Error("There is no output to hold.");
  const question = candidates.every(({ problems }) => problems.length > 0) ? "output_invalid" : "output_doubtful";
  const evidence = evidenceOf({ ...hold, candidates });
  const isCall = candidates.some(({ frame }) => frame !== undefined);
  const wayBack: WayBack = { from, frames: isCall ? candidates.map(({ frame }) => frame ?? null) : undefined };
  const row = {
    run,
    contract,
    candidates: JSON.stringify(candidates.map(({ frame: _, ...one }) => ({ ...one, model: maskName(one.model) }))),
    source: source === undefined ? null : JSON.stringify(redact(source)),
    way_back: JSON.stringify(wayBack),
    awaits: awaits ?? null,
  };

  async function holdOnce(db: Store): Promise<number> {
    const known = (await heldInRun(db, run, contract)).find((held) =>
      candidates.every(({ text }) => held.candidates.some((one) => one.text === text)),
    );
    if (known) return known.item;
    const now = nowOf(db);
    const item = await openItem(db, { question, subject: run, evidence, language, tellAt: now }, now);
    await db
      .insertInto("held_outputs")
      .values({ item, ...row })
      .execute();
    return item;
  }
  return inTransaction(store, holdOnce, LOCK_PATIENCE_MS);
}

function evidenceOf({ task, contract, reason, language, candidates }: Hold): Evidence {
  const pick = defaultPick(candidates);
  const lines = candidates.map(({ model, text, frame }, index) => {
    const call = frame ? ` ${short(`${frame.name} ${framed(frame, "…")}`)}` : "";
    return `${index + 1}${index + 1 === pick ? "*" : ""} ${short(model)}${call}: ${short(text)}`;
  });
  return {
    task: short(task),
    contract: short(contract),
    reason: short(reason[language]),
    candidates: lines.join("\n"),
  };
}

function short(text: string): string {
  return oneLine(excerpt(text, LONGEST_EVIDENCE).replace(/\s+/g, " ").trim());
}
