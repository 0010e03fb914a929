// OpenClaw's scheduler, as far as the plugin uses it.

export interface CronPayload {
  kind?: string;
  message?: string;
  argv?: string[];
  model?: string;
  fallbacks?: string[];
  timeoutSeconds?: number;
  toolsAllow?: string[];
}

export interface CronJob {
  id: string;
  name: string;
  enabled?: boolean;
  createdAtMs?: number;
  schedule: { kind: string; at?: string; everyMs?: number; anchorMs?: number; expr?: string };
  payload: CronPayload;
  /** As a run starts, `nextRunAtMs` is the slot that it was due in. */
  state?: { nextRunAtMs?: number };
  delivery?: { mode?: string };
  /** The rest is only copied. */
  [other: string]: unknown;
}

export interface CronEvent {
  action: string;
  jobId: string;
  job?: CronJob;
  runAtMs?: number;
  durationMs?: number;
  status?: string;
  error?: string;
  delivered?: boolean;
  deliveryError?: string;
  nextRunAtMs?: number;
}

export interface Scheduler {
  list(options: { includeDisabled: true }): Promise<CronJob[]>;
  add(job: Partial<CronJob>, limits: Record<string, unknown>): Promise<CronJob>;
  update(id: string, patch: Partial<CronJob>): Promise<unknown>;
  remove(id: string): Promise<unknown>;
}

export interface SchedulerContext {
  getCron?(): Scheduler | undefined;
}
