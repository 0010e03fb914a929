import type { Context } from "hono";
import { z } from "zod";
import { RANGES } from "../../journal/statistics/figures.ts";
import { POLICY, type Report } from "../report/document.ts";
import { itemReport } from "../report/item.ts";
import { periodReport } from "../report/period.ts";
import type { Api, ApiOptions } from "./context.ts";
import { idOf, queryOf, serial } from "./input.ts";
import { requireItem } from "./review.ts";

const languages = z.enum(["en", "zh"]);

export function addReports(api: Api, { home, ledger, flush }: ApiOptions): void {
  api.get("/review/:id/report", async (c) => {
    const [id, { language }] = [idOf(c, serial), queryOf(c, { language: languages.optional() })];
    const opened = await ledger.get();
    const item = await requireItem(opened.store, id);
    return download(c, await itemReport(opened, item, home, language ?? item.language));
  });

  api.get("/report", async (c) => {
    const { range, language } = queryOf(c, { range: z.enum(RANGES).default("7d"), language: languages.default("en") });
    await flush();
    return download(c, await periodReport((await ledger.get()).store, range, language));
  });
}

function download(c: Context, { name, html }: Report): Response {
  return c.html(html, 200, {
    "content-disposition": `attachment; filename="${name}"`,
    "content-security-policy": POLICY,
  });
}
