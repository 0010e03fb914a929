import type { Language } from "../../journal/causes.ts";
import type { Evidence, Verdict } from "../../review/item.ts";
import { openItem } from "../../review/queue.ts";
import { isOwn } from "../../store/hosts.ts";
import type { Store } from "../../store/store.ts";
import type { Locked } from "../ledger.ts";
import type { Scope } from "../operation.ts";

const TELL_AFTER_MS = 10_000;

/** What a delete would take, as far as an approval is bound to it. */
export interface Footprint {
  /** A short hash of each path that it names, and of each target that is unknown. */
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
  /** As its item has them. */
  host?: string;
  answer?: { verdict: Verdict; at: number };
}

export function subjectOf({ call }: Action): string {
  return call.slice(0, 12);
}

/** Opens the action's review item. */
export async function ask({ store, now }: Locked, { answer: _, host, ...asked }: Omit<Held, "item">): Promise<Held> {
  const { kind, call, aim, occurrence, evidence, language } = asked;
  const question = { question: `action_${kind}`, subject: subjectOf(asked), evidence, language, host } as const;
  const item = await openItem(store, { ...question, tellAt: now() + TELL_AFTER_MS }, now());
  const row = { item, call, aim, occurrence: occurrence?.id, detail: JSON.stringify(asked) };
  await store.insertInto("held_actions").values(row).execute();
  return { ...asked, item, host };
}

export async function forgetHeld(store: Store, { item }: Held): Promise<void> {
  await store.deleteFrom("held_actions").where("item", "=", item).execute();
}

/** Oldest first. A call or an aim is sought on this host only: the same paths on another are other files. */
export async function heldBy(
  store: Store,
  column: "item" | "call" | "aim" | "occurrence",
  value: string | number,
): Promise<Held[]> {
  const rows = await store
    .selectFrom("held_actions")
    .innerJoin("review_items", "id", "item")
    .select(["item", "detail", "host", "status", "closed_at as at"])
    .where(column, "=", value)
    .$if(column === "call" || column === "aim", (query) => query.where(isOwn(store)))
    .orderBy("item")
    .execute();
  return rows.map(({ item, detail, host, status, at }) => ({
    ...JSON.parse(detail),
    item,
    host: host ?? undefined,
    answer: at === null ? undefined : { verdict: status, at },
  }));
}

export function isApproved({ answer }: Held): boolean {
  return answer?.verdict === "approved";
}

/** The approvals that a run of this occurrence has yet to use. */
export async function approvedIn(store: Store, occurrence: string): Promise<Held[]> {
  return (await heldBy(store, "occurrence", occurrence)).filter(isApproved);
}

/** No run is going to use them, so the owner hears of it. */
export async function askAgain(ledger: Locked, occurrence: string, reason: string): Promise<void> {
  for (const held of await approvedIn(ledger.store, occurrence)) {
    await forgetHeld(ledger.store, held);
    await ask(ledger, { ...held, evidence: { ...held.evidence, reason } });
  }
}
