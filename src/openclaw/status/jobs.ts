import { z } from "zod";
import { attempt } from "../attempt.ts";
import { queryState } from "../databases.ts";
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
export function readHeadlessJobs(install: Install): HeadlessJob[] | undefined {
  const rows = queryState<{ job_json: string }>(install, ENABLED_JOBS);
  return attempt(() => rows?.map(({ job_json }) => jobSchema.parse(JSON.parse(job_json))));
}
