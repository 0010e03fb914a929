import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { openReadOnly } from "../../store/read-only.ts";
import type { Install } from "../install.ts";

const jobSchema = z.object({
  id: z.string(),
  name: z.string(),
  schedule: z.object({ kind: z.string() }),
  payload: z.union([z.object({ argv: z.array(z.string()).min(1) }), z.object({ script: z.string() })]),
});

/** A job that runs a command or a script in place of the agent. */
export type HeadlessJob = z.output<typeof jobSchema>;

const ENABLED_JOBS =
  "select job_json from cron_jobs where enabled and payload_kind in ('command', 'script') order by name";

/** `openclaw cron list` takes seconds and needs the gateway. The layout is private, so any other gives undefined. */
export function readHeadlessJobs({ stateDir }: Install): HeadlessJob[] | undefined {
  const file = join(stateDir, "state", "openclaw.sqlite");
  if (!existsSync(file)) return [];
  try {
    using database = openReadOnly(file);
    const rows = database.prepare(ENABLED_JOBS).all();
    return rows.map((row) => jobSchema.parse(JSON.parse(String(row.job_json))));
  } catch {
    return undefined;
  }
}
