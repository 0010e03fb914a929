import { oneLine } from "../journal/one-line.ts";
import { gistOf, itemLines, titleOf } from "./format.ts";
import type { ReviewItem } from "./item.ts";

const MOST_IN_FULL = 3;
const MOST_BY_TITLE = 15;
const LONGEST_EVIDENCE = 200;
const LONGEST_GIST = 80;

const HEADING = {
  en: (count: number) => `clawmend: ${count} ${count === 1 ? "item needs" : "items need"} your decision.`,
  zh: (count: number) => `clawmend：有 ${count} 项需要你决定。`,
};
const MORE = {
  en: (count: number) => `… and ${count} more. See all with \`clawmend review list\`.`,
  zh: (count: number) => `……另有 ${count} 项，可用 \`clawmend review list\` 查看。`,
};

/** One item as a chat message in Markdown. */
export function chatText(item: ReviewItem, command: string, longest = LONGEST_EVIDENCE): string {
  return itemLines(item, { language: item.language, command, longest, quote: asCode }).join("\n");
}

/** Any number of items as one message. */
export function digestOf(items: readonly ReviewItem[], command: string): string {
  const language = items.at(-1)?.language ?? "en";
  const heading = HEADING[language](items.length);
  if (items.length <= MOST_IN_FULL) return [heading, ...items.map((item) => chatText(item, command))].join("\n\n");
  const lines = items
    .slice(-MOST_BY_TITLE)
    .map((item) => `${titleOf(item, language)}: ${asCode(oneLine(gistOf(item), LONGEST_GIST))}`);
  const more = items.length > MOST_BY_TITLE ? [MORE[language](items.length - MOST_BY_TITLE)] : [];
  return [heading, ...lines, ...more, `${command} show N | approve N | reject N`].join("\n");
}

/** A model wrote it, so it must not become a link, a mention, or a directive such as `[[reply_to:1]]` or `MEDIA:`. */
export function asCode(line: string): string {
  return `\`${line.replaceAll("`", "ˋ").replaceAll("[[", "[ [")}\``;
}
