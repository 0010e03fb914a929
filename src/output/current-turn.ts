import type { HistoryItem } from "../protocols/protocol.ts";

/** Messages that OpenClaw adds in the user's name: context on every request, and its own prompts to go on. */
const ADDED_BY_OPENCLAW =
  /^(?:\[[^\]\n]{1,60}\] )?(?:<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>|Continue (?:the current task from the existing|from the recovered) transcript|The previous attempt compacted)/;

/** What has happened since the user last spoke. */
export function currentTurn(history: readonly HistoryItem[]): HistoryItem[] {
  const spoken = history.filter((item) => item.type !== "user" || !ADDED_BY_OPENCLAW.test(item.text));
  return spoken.slice(spoken.findLastIndex((item) => item.type === "user") + 1);
}
