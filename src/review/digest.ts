import type { Language } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { gistOf, itemLines, titleOf } from "./format.ts";
import type { ReviewItem } from "./item.ts";

export interface Detail {
  mostInFull: number;
  mostByTitle: number;
  /** The most characters of each piece of evidence. */
  longest: number;
}

export interface DigestStyle {
  /** In place of the items' own. */
  language?: Language;
  /** Of all the items, if only the newest are given. */
  count?: number;
  detail?: Detail;
  quote?(line: string): string;
  linkOf?(item: ReviewItem): string;
}

export const FULL_DETAIL: Detail = { mostInFull: 3, mostByTitle: 15, longest: 200 };
const LONGEST_GIST = 80;

const HEADING = {
  en: (count: number) => `clawmend: ${count} ${count === 1 ? "item needs" : "items need"} your decision.`,
  zh: (count: number) => `clawmend：有 ${count} 项需要你决定。`,
};
const MORE = {
  en: (count: number) => `… and ${count} more. See \`clawmend review list\`.`,
  zh: (count: number) => `……另有 ${count} 项，可用 \`clawmend review list\` 查看。`,
};

/** One item as a chat message in Markdown. */
export function chatText(item: ReviewItem, command: string, longest = FULL_DETAIL.longest): string {
  return itemLines(item, { language: item.language, command, longest, quote: asCode }).join("\n");
}

/** Any number of items as one message. */
export function digestOf(items: readonly ReviewItem[], command: string, style: DigestStyle = {}): string {
  const { count = items.length, detail = FULL_DETAIL, quote = asCode, linkOf } = style;
  const { mostInFull, mostByTitle, longest } = detail;
  const language = style.language ?? items.at(-1)?.language ?? "en";
  const heading = HEADING[language](count);
  const link = (item: ReviewItem): string[] => (linkOf ? [linkOf(item)] : []);
  const inFull = (item: ReviewItem): string =>
    [...itemLines(item, { language: style.language ?? item.language, command, longest, quote }), ...link(item)].join(
      "\n",
    );
  if (count <= mostInFull) return [heading, ...items.map(inFull)].join("\n\n");
  const shown = items.slice(-mostByTitle);
  const lines = shown.flatMap((item) => [
    `${titleOf(item, language)}: ${quote(oneLine(gistOf(item), Math.min(longest, LONGEST_GIST)))}`,
    ...link(item),
  ]);
  const more = count > shown.length ? [MORE[language](count - shown.length)] : [];
  return [heading, ...lines, ...more, `${command} show N | approve N | reject N`].join("\n");
}

/** A model wrote it, so it must not become a link, a mention, or a directive such as `[[reply_to:1]]` or `MEDIA:`. */
export function asCode(line: string): string {
  return `\`${line.replaceAll("`", "ˋ").replaceAll("[[", "[ [")}\``;
}
