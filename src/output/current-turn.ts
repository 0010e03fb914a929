import type { HistoryItem } from "../protocols/protocol.ts";

/** Messages that OpenClaw adds in the user's name: context on every request, and its own prompts to go on. */
const ADDED_BY_OPENCLAW =
  /^(?:\[[^\]\n]{1,60}\] )?(?:<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>|Continue (?:the current task from the existing|from the recovered) transcript|The previous attempt compacted)/;

function withoutAdditions(history: readonly HistoryItem[]): HistoryItem[] {
  return history.filter((item) => item.type !== "user" || !ADDED_BY_OPENCLAW.test(item.text));
}

/** What the user last asked, and all that the user and the tools have given the model to work from. */
export function taskOf(history: readonly HistoryItem[]): { prompt: string; source: string } {
  const given = withoutAdditions(history).filter((item) => item.type === "user" || item.type === "result");
  const prompt = given.findLast((item) => item.type === "user")?.text ?? "";
  return { prompt, source: given.map((item) => item.text).join("\n\n") };
}

/** What has happened since the user last spoke. */
export function currentTurn(history: readonly HistoryItem[]): HistoryItem[] {
  const spoken = withoutAdditions(history);
  return spoken.slice(spoken.findLastIndex((item) => item.type === "user") + 1);
}
