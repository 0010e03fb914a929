import { z } from "zod";
import type { ReviewItem } from "../../review/item.ts";
import { listItems, readItem } from "../../review/queue.ts";
import type { Store } from "../../store/store.ts";
import type { ItemSummary } from "../contract.ts";
import type { Api, ApiOptions } from "./context.ts";
import { otherHosts } from "./host-names.ts";
import { idOf, listingOf, PAGE_SIZE, queryOf, serial } from "./input.ts";
import { detailOf, summaryOf } from "./item.ts";
import { notFound } from "./refusal.ts";

export function addReview(api: Api, { home, ledger }: ApiOptions): void {
  api.get("/review", async (c) => {
    const shape = { status: z.enum(["open", "closed"]).default("open"), before: serial.optional() };
    const { status, before } = queryOf(c, shape);
    const { store } = await ledger.get();
    return c.json(listingOf(await newestItems(store, status, PAGE_SIZE + 1, before)));
  });

  api.get("/review/:id", async (c) => {
    const id = idOf(c, serial);
    const opened = await ledger.get();
    return c.json(await detailOf(opened, await requireItem(opened.store, id), home, c.get("caller").mayDecide));
  });
}

export async function newestItems(
  store: Store,
  status: "open" | "closed",
  limit: number,
  before?: number,
): Promise<ItemSummary[]> {
  const otherHost = await otherHosts(store);
  return (await listItems(store, status, limit, before)).reverse().map((item) => summaryOf(item, otherHost));
}

export async function requireItem(store: Store, id: number): Promise<ReviewItem> {
  const item = await readItem(store, id);
  if (!item) throw notFound({ en: "review item", zh: "审核事项" });
  return item;
}
