import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { openReadOnly } from "../../store/read-only.ts";
import type { Install } from "../install.ts";

const jobSchema = z.object({
  id: z.string(),
  name: z.string(),
  schedule: z.object({ kind: z.string() }),
  payload: z.object({ argv: z.array(z.string()).min(1) }),
});

export type CommandJob = z.output<typeof jobSchema>;

/** The only jobs that fire no tool hook: a `script` job's tool calls do. */
const ENABLED_COMMAND_JOBS = "select job_json from cron_jobs where enabled and payload_kind = 'command' order by name";

/** `openclaw cron list` takes seconds and needs the gateway. The layout is private, so any other gives undefined. */
export function readCommandJobs({ stateDir }: Install): CommandJob[] | undefined {
  const file = join(stateDir, "state", "openclaw.sqlite");
  if (!existsSync(file)) return [];
  try {
    using database = openReadOnly(file);
    const rows = database.prepare(ENABLED_COMMAND_JOBS).all();
    return rows.map((row) => jobSchema.parse(JSON.parse(String(row.job_json))));
  } catch {
    return undefined;
  }
}
