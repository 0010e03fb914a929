import { z } from "zod";
import { listRuns } from "../../journal/timeline/list.ts";
import { readTimeline } from "../../journal/timeline/read.ts";
import type { Api, ApiOptions } from "./context.ts";
import { idOf, name, PAGE_SIZE, queryOf, serial } from "./input.ts";
import { notFound } from "./refusal.ts";

export function addRuns(api: Api, { ledger, flush }: ApiOptions): void {
  api.get("/runs", async (c) => {
    const shape = { only: z.literal("eventful").optional(), before: serial.transform(String).optional() };
    const { only, before } = queryOf(c, shape);
    await flush();
    const { store } = await ledger.get();
    return c.json(await listRuns(store, { onlyEventful: only !== undefined, before, limit: PAGE_SIZE }));
  });

  api.get("/runs/:id", async (c) => {
    const id = idOf(c, name);
    await flush();
    const timeline = await readTimeline((await ledger.get()).store, id);
    if (!timeline) throw notFound({ en: "run", zh: "运行记录" });
    return c.json(timeline);
  });
}
