import type { Ward } from "./patient.ts";
import type { HealResult } from "./result.ts";

export interface HealOptions {
  trigger: HealResult["trigger"];
  symptom?: string;
  attachments?: string[];
  dryRun?: boolean;
  /** Whether the gateway may be started or restarted. */
  restart: boolean;
  network: boolean;
  /** After this long, not counting the gateway's boot, it tries nothing more and escalates. */
  budgetMs?: number;
  signal?: AbortSignal;
}

export async function heal(_ward: Ward, _options: HealOptions): Promise<HealResult> {
  throw new Error("being written");
}
