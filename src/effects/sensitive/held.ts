import type { Language } from "../../journal/causes.ts";
import type { Evidence, Verdict } from "../../review/item.ts";
import { openItem } from "../../review/queue.ts";
import { readRunNote, readRunNotes } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { Locked } from "../ledger.ts";
import type { Scope } from "../operation.ts";

const PREFIX = "action:";
/** Notes are pruned by their date, and an open item never expires. */
const NEVER_OLD = Number.MAX_SAFE_INTEGER;
const TELL_AFTER_MS = 10_000;

/** What a delete would take, as far as an approval is bound to it. */
export interface Footprint {
  /** A short hash of each path that it names. */
  roots: string[];
  files: number;
  bytes: number;
  isCut: boolean;
}

/** A call that has to wait. */
export interface Action {
  kind: "delete" | "send";
  /** The hash of exactly this call. */
  call: string;
  /** The hash of what it acts on, which a rewording shares. */
  aim: string;
  footprint: Footprint;
  evidence: Evidence;
}

/** An action from its hold until its approval is used or its answer has lapsed. */
export interface Held extends Action, Pick<Scope, "pass" | "occurrence"> {
  item: number;
  language: Language;
  answer?: { verdict: Verdict; at: number };
}

export function subjectOf({ call }: Action): string {
  return call.slice(0, 12);
}

/** Opens the action's review item. */
export async function ask({ store, now }: Locked, asked: Omit<Held, "item">): Promise<Held> {
  const { kind, evidence, language } = asked;
  const question = { question: `action_${kind}`, subject: subjectOf(asked), evidence, language } as const;
  const held = {
    ...asked,
    answer: undefined,
    item: await openItem(store, { ...question, tellAt: now() + TELL_AFTER_MS }, now()),
  };
  await saveHeld(store, held);
  return held;
}

export async function saveHeld(store: Store, held: Held): Promise<void> {
  await forgetHeld(store, held);
  await store
    .insertInto("run_notes")
    .values({ key: PREFIX + held.item, updated_at: NEVER_OLD, note: JSON.stringify(held) })
    .execute();
}

export async function forgetHeld(store: Store, { item }: Held): Promise<void> {
  await store
    .deleteFrom("run_notes")
    .where("key", "=", PREFIX + item)
    .execute();
}

export function readHeld(store: Store, item: number): Promise<Held | undefined> {
  return readRunNote(store, PREFIX + item);
}

export function readAllHeld(store: Store): Promise<Held[]> {
  return readRunNotes(store, PREFIX);
}

/** The approvals that a run of this occurrence has yet to use. */
export async function approvedIn(store: Store, occurrence: string): Promise<Held[]> {
  const all = await readAllHeld(store);
  return all.filter((held) => held.answer?.verdict === "approved" && held.occurrence?.id === occurrence);
}

/** No run is going to use them, so the owner hears of it. */
export async function askAgain(ledger: Locked, occurrence: string, reason: string): Promise<void> {
  for (const held of await approvedIn(ledger.store, occurrence)) {
    await forgetHeld(ledger.store, held);
    await ask(ledger, { ...held, evidence: { ...held.evidence, reason } });
  }
}

export async function pruneHeld(store: Store, before: number): Promise<void> {
  for (const held of await readAllHeld(store))
    if (held.answer && held.answer.at < before) await forgetHeld(store, held);
}
