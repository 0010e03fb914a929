import { Hono } from "hono";
import { addChanges } from "./changes.ts";
import type { Api, ApiOptions } from "./context.ts";
import { addDecisions } from "./decisions.ts";
import { addDrill } from "./drill.ts";
import { addEffects } from "./effects.ts";
import { createJobs } from "./jobs/jobs.ts";
import { addMe } from "./me.ts";
import { addOverview } from "./overview.ts";
import { addProtection } from "./protection.ts";
import { Refused, reasonOf } from "./refusal.ts";
import { addRepairs } from "./repairs.ts";
import { addReports } from "./reports.ts";
import { addReview } from "./review.ts";
import { addRuns } from "./runs.ts";
import { addTrash } from "./trash.ts";

const NO_ROUTE = { en: "The API has no such route.", zh: "API 没有此路径。" };

/** The routes of contract.ts. Whoever mounts it checks the token, and sets `caller`. */
export function createApi(options: ApiOptions): Api {
  const api: Api = new Hono();
  const jobs = createJobs(options.home);
  let lastReason: string | undefined;

  for (const add of [
    addMe,
    addOverview,
    addProtection,
    addDrill,
    addReview,
    addDecisions,
    addRuns,
    addEffects,
    addRepairs,
    addTrash,
    addReports,
    addChanges,
  ]) {
    add(api, options, jobs);
  }
  api.all("*", (c) => c.json({ error: NO_ROUTE }, 404));

  api.onError((error, c) => {
    if (error instanceof Refused) return c.json(error.body, error.status);
    const reason = reasonOf(error);
    if (reason !== lastReason) options.warn(`The page cannot be answered; turns go on. ${reason}`);
    lastReason = reason;
    const words = {
      en: `clawmend's records cannot be read or written for now: ${reason}`,
      zh: `暂时无法读写 clawmend 的记录：${reason}`,
    };
    return c.json({ error: words }, 503);
  });
  return api;
}
