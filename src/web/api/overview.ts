import { z } from "zod";
import { countOperations } from "../../effects/rows.ts";
import { UNSETTLED } from "../../effects/states.ts";
import { RANGES } from "../../journal/statistics/figures.ts";
import { readStatistics } from "../../journal/statistics/read.ts";
import { countOpenItems } from "../../review/queue.ts";
import type { Overview } from "../contract.ts";
import type { Api, ApiOptions } from "./context.ts";
import { queryOf } from "./input.ts";
import { newestItems } from "./review.ts";

const FIRST_FEW = 5;

export function addOverview(api: Api, { ledger, flush }: ApiOptions): void {
  api.get("/overview", async (c) => {
    const { range } = queryOf(c, { range: z.enum(RANGES).default("24h") });
    await flush();
    const { store } = await ledger.get();
    return c.json({
      ...(await readStatistics(store, range)),
      openItems: await countOpenItems(store),
      needsMe: await newestItems(store, "open", FIRST_FEW),
      unsettledEffects: await countOperations(store, UNSETTLED),
    } satisfies Overview);
  });
}
