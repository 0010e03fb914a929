import { compareValues } from "../../values/compare.ts";
import { mentionsIn } from "../../values/mentions.ts";
import type { Scene } from "../rule.ts";
import { asText } from "./ask.ts";

export const BLANK = "____";
/** Every figure of the output is compared with each. */
const MOST_COMPARED = 100;
const LONGEST_PATTERN = 1000;
const TOTAL = /total|合计|总|共计/i;

/**
 * Blanks the places where an output gives a value. Once the field itself is blank, another field's whole value stays,
 * since the question may need it: the only item on an invoice costs as much as the total.
 */
export function blankOut(value: unknown, withFieldBlank: string | undefined, scene: Scene): string {
  const { notation, now } = scene;
  const output = withFieldBlank ?? scene.output;
  const hidden = [value].flat();
  const isHidden = (text: string): boolean =>
    hidden.length > MOST_COMPARED
      ? withFieldBlank === undefined
      : hidden.some((one) => compareValues(one, text, notation, now) === "same");
  let blanked = "";
  let copied = 0;
  for (const { start, end, text } of mentionsIn(output, notation, now)) {
    if (start < copied || !isHidden(text)) continue;
    const before =
      output
        .slice(Math.max(0, start - 40), start)
        .split(/[\n,{]/)
        .at(-1) ?? "";
    const standsAlone = /[:：|][\s"*]*$/.test(before) && /^[ "*]*(?:[,|}\r\n]|$)/.test(output.slice(end, end + 8));
    if (withFieldBlank !== undefined && standsAlone && !TOTAL.test(before)) continue;
    blanked += output.slice(copied, start) + BLANK;
    copied = end;
  }
  const words = hidden
    .slice(0, MOST_COMPARED)
    .map(asText)
    .filter((text) => /\p{L}{2}/u.test(text) && !/^(?:true|false|null)$/.test(text));
  return words.reduce((text, word) => text.replace(wholeWord(word), BLANK), blanked + output.slice(copied));
}

function wholeWord(word: string): RegExp | string {
  if (word.length > LONGEST_PATTERN) return word;
  return new RegExp(`(?<![a-z])${RegExp.escape(word)}(?![a-z])`, "gi");
}
