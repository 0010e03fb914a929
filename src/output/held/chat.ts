import type { Language, Words } from "../../journal/causes.ts";
import { oneLine } from "../../journal/one-line.ts";
import { asCode } from "../../review/digest.ts";
import type { ReviewItem } from "../../review/item.ts";
import { excerpt, problemLines, withoutControls } from "./describe.ts";
import type { HeldOutput } from "./held.ts";

/** For all the text in one message. */
const LONGEST = 12_000;
/** OpenClaw's inline directives, such as `[[reply_to:1]]`. */
const DIRECTIVE = /\[\[(?=\s*(?:[/a-z_]+\s*[:\]]|reply_to))/gi;

const CANDIDATE: Words = { en: "Candidate", zh: "候选" };
const ALTERED: Words = { en: "Shortened or masked here. The exact text", zh: "此处有删节或遮盖，原文见" };

export function candidatesInChat(item: ReviewItem, { candidates }: HeldOutput): string {
  const { language } = item;
  const blocks = candidates.map((candidate, index) => [
    `${CANDIDATE[language]} ${index + 1}: ${asCode(oneLine(excerpt(candidate.model, 100)))}`,
    ...problemLines(candidate, language).map((line) => `- ${asCode(line)}`),
    textInChat(candidate.text, item.id, language, Math.floor(LONGEST / candidates.length)),
  ]);
  return blocks.map((lines) => lines.join("\n")).join("\n\n");
}

/** A model wrote it, so it stands in a fence that it cannot close, where it is no link, mention or attachment. */
export function textInChat(text: string, item: number, language: Language, longest = LONGEST): string {
  const shown = withoutControls(excerpt(text, longest)).replace(DIRECTIVE, "[ [");
  const fence = "`".repeat(Math.max(2, ...(shown.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const isExact = shown === text.replace(/\r\n/g, "\n");
  const note = isExact ? [] : [`${ALTERED[language]}: \`clawmend review show ${item} --json\``];
  return [fence, shown, fence, ...note].join("\n");
}

/**
 * A model's answer as a plugin may send it. OpenClaw would act on its directives without the agent's limits, so a space
 * breaks each: a `MEDIA:` line, an inline tag, an image and an embed.
 */
export function withoutDirectives(text: string): string {
  // OpenClaw drops citation marks, and a leading time stamp, and then looks again.
  const lines = text.replace(/[\ue200-\ue202]/g, "").split(/(?<=[\n\r\]])/);
  return lines
    .map((line) => line.replace(/^(\s*med[iı]a):/i, "$1 :"))
    .join("")
    .replace(DIRECTIVE, "[ [")
    .replaceAll("![", "! [")
    .replace(/\[(?=embed\b)/gi, "[ ");
}
