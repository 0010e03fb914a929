import type { HistoryItem } from "../protocols/protocol.ts";

/** Messages that OpenClaw adds in the user's name: context on every request, and its own prompts to go on. */
const ADDED_BY_OPENCLAW =
  /^(?:\[[^\]\n]{1,60}\] )?(?:<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>|Continue (?:the current task from the existing|from the recovered) transcript|The previous attempt compacted)/;

function isUsersOwn(item: HistoryItem): item is Extract<HistoryItem, { type: "user" }> {
  return item.type === "user" && !ADDED_BY_OPENCLAW.test(item.text);
}

/** What the user last asked. */
export function promptOf(history: readonly HistoryItem[]): string {
  return history.findLast(isUsersOwn)?.text ?? "";
}

/** All that the user and the tools have given the model to work from. */
export function sourceOf(history: readonly HistoryItem[]): string {
  const given = history.filter((item) => item.type === "result" || isUsersOwn(item));
  return given.map((item) => item.text).join("\n\n");
}

/** What has happened since the user last spoke. */
export function currentTurn(history: readonly HistoryItem[]): HistoryItem[] {
  return history.slice(history.findLastIndex(isUsersOwn) + 1).filter((item) => item.type !== "user");
}
