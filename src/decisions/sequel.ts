import type { Ledger } from "../effects/ledger.ts";
import { readHeld } from "../output/held/held.ts";
import { outputSequel } from "../output/held/sequel.ts";
import { type ItemKind, kindOf, type ReviewItem } from "../review/item.ts";
import type { Sequel } from "../review/sequel.ts";
import { actionSequel } from "./sequels/action.ts";
import { effectSequel } from "./sequels/effect.ts";
import { repairSequel } from "./sequels/repair.ts";

const SETTLED: Sequel = {
  state: "done",
  text: { en: "It settled itself, and needs no decision.", zh: "已自行解决，无需决定。" },
};

const SEQUELS: Record<ItemKind, (ledger: Ledger, item: ReviewItem, home: string) => Promise<Sequel | undefined>> = {
  effect: effectSequel,
  action: actionSequel,
  repair: repairSequel,
  output: async ({ store, now }, item) => outputSequel(item, await readHeld(store, item.id), now()),
};

/** What has come of a closed item so far. It only reads. */
export async function sequelOf(ledger: Ledger, item: ReviewItem, home: string): Promise<Sequel | undefined> {
  if (item.status === "open") return undefined;
  const kind = kindOf(item);
  if (item.status !== "withdrawn") return SEQUELS[kind](ledger, item, home);
  return (kind === "effect" && (await effectSequel(ledger, item))) || SETTLED;
}
