import { setTimeout as sleep } from "node:timers/promises";
import type { Turn } from "./turn.ts";

/** The plugin describes a run as its request leaves, so on a busy gateway the description can come second. */
const DESCRIBED_WITHIN_MS = 5000;
const LOOK_EVERY_MS = 25;

/** Waits until the plugin has described the request's run, if it is going to. */
export async function untilDescribed(turn: Turn): Promise<void> {
  if (!turn.fromOpenClaw || turn.traceId === undefined || turn.facts) return;
  const end = performance.now() + DESCRIBED_WITHIN_MS;
  await turn.refreshFacts();
  while (!turn.facts && performance.now() < end && !turn.client.gone) {
    await sleep(LOOK_EVERY_MS);
    await turn.refreshFacts();
  }
}

/** A request without tools is most likely for a title or a summary, and is never described. */
export function looksLikeChore({ request }: Turn): boolean {
  return request.toolNames.length === 0;
}

/** It may come under the trace of the run that it serves, but is no part of that run's task. */
export function isCompaction({ fromOpenClaw, request }: Turn): boolean {
  return fromOpenClaw && request.systemText().startsWith("You are a context summarization assistant");
}
