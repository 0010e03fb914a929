import { z } from "zod";
import { countOperations } from "../../effects/rows.ts";
import { UNSETTLED } from "../../effects/states.ts";
import { RANGES } from "../../journal/statistics/figures.ts";
import { readStatistics } from "../../journal/statistics/read.ts";
import { countOpenItems, listItems } from "../../review/queue.ts";
import type { Overview } from "../contract.ts";
import type { Api, ApiOptions } from "./context.ts";
import { otherHosts } from "./host-names.ts";
import { queryOf } from "./input.ts";
import { summaryOf } from "./item.ts";

const FIRST_FEW = 5;

export function addOverview(api: Api, { ledger, flush }: ApiOptions): void {
  api.get("/overview", async (c) => {
    const { range } = queryOf(c, { range: z.enum(RANGES).default("24h") });
    await flush();
    const { store } = await ledger.get();
    const otherHost = await otherHosts(store);
    return c.json({
      ...(await readStatistics(store, range)),
      openItems: await countOpenItems(store),
      needsMe: (await listItems(store, "open", FIRST_FEW)).reverse().map((item) => summaryOf(item, otherHost)),
      unsettledEffects: await countOperations(store, UNSETTLED),
    } satisfies Overview);
  });
}
