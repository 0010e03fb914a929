import { parseJson } from "../../../protocols/json.ts";
import { findJson } from "../../lenient-json.ts";
import { asText, bare } from "./ask.ts";

const BULLET = /^\s*(?:[-*•]\s+|\(?\d+[.)]\s+|\d+[、）]|（\d+）)/;
const NONE = /^(?:none|no|nothing|nil|null|n\/a|ok|faithful|consistent|\[\s*\]|无|没有|暂无|一致|無)$/i;
const NONE_IN_WORDS = [
  /^(?:none|无|没有)(?:[,，]|\s+[-–—(])|\bnone (?:found|of the)/i,
  /\b(?:no|not (?:\w+ ){0,2}any|nothing) (?:\w+ ){0,5}(?:contradict|discrepanc|inconsisten|conflict)/i,
  /^(?:the (?:output|summary|text)|it|everything|all(?: \w+){0,2}) (?:(?:is|are) (?:\w+ly )?(?:faithful|consistent|accurate)|matches|agrees|do(?:es)?(?: not|n['’]t) contradict)\b/i,
  /(?:没有|未发现|不存在|无|不)[^，。]{0,14}(?:矛盾|冲突|不一致|不符)|^(?:输出|摘要|内容)*与(?:原文|来源|源文本?)(?:完全)?(?:一致|相符)/,
];
const SENTENCE_END = /\n|[。；]|(?<=[.;!])\s/;
const LONGEST_ANSWER = 50_000;
const SHORTEST_QUOTE = 6;
const RESERVATION =
  /\b(?:but|except|however|although|apart from|other than|besides|otherwise|other)\b|但|除|不过|然而|其余|其他/i;
const OBJECTION =
  /contradict|inconsistent|conflict|source (?:says|states|has|gives)|矛盾|不符|不一致|(?:原文|来源)[中里]?(?:是|为|说|写)/i;
const REFUSAL =
  /\b(?:I (?:can(?:not|['’]t)|am unable)|unable to|sorry|cannot (?:tell|determine|check|verify))|抱歉|无法(?:判断|确定|核对|比较)/i;
const LIST_KEY = /contradict|statement|issue|problem|discrepanc|inconsisten|result|矛盾/i;
const VERDICT_KEY = /^(?:is_?)?(?:faithful|consistent)$/i;

/** The statements that a model's answer lists as contradictions. Nothing if it says neither that nor "none". */
export function contradictionsIn(answer: string, output: string): string[] | undefined {
  if (answer.length > LONGEST_ANSWER) return undefined;
  const text = answer.replace(/^```\w*\n|\n```$/g, "").trim();
  const whole = /^[{[]/.test(text) ? parseJson(text) : undefined;
  if (whole !== undefined) return fromJson(whole);
  const found = findJson(text);
  // A `[1]` in a sentence is a footnote, so JSON amid prose must begin a line or end the answer.
  if (found && "value" in found && (found.end === text.length || text[found.start - 1] === "\n")) {
    const listed = fromJson(found.value);
    const prose = text.slice(0, found.start) + text.slice(found.end);
    return listed?.length === 0 && RESERVATION.test(prose) ? undefined : listed;
  }
  return /^[{[]/.test(text) && !isNone(text) ? undefined : fromProse(text, output);
}

function fromJson(json: unknown): string[] | undefined {
  if (Array.isArray(json)) return json.map(statementOf).filter((statement) => statement && !isNone(statement));
  const entries = Object.entries(json as object);
  const isFaithful = entries.find(([key]) => VERDICT_KEY.test(key))?.[1];
  const lists = entries.filter(([key, value]) => LIST_KEY.test(key) && (Array.isArray(value) || isNone(asText(value))));
  const listed = lists.flatMap(([, value]) => fromJson([value].flat()) ?? []);
  if (listed.length > 0) return listed;
  if (isFaithful === false || entries.some(([key]) => key === "statement")) return [statementOf(json)];
  return lists.length > 0 || isFaithful === true ? [] : undefined;
}

function statementOf(entry: unknown): string {
  if (typeof entry !== "object" || entry === null) return String(entry).trim();
  return Object.entries(entry)
    .map(([key, value]) => `${key}: ${asText(value)}`)
    .join(", ");
}

function fromProse(text: string, output: string): string[] | undefined {
  const lines = text.split("\n");
  const items = lines.filter((line) => BULLET.test(line)).map((line) => line.replace(BULLET, "").trim());
  const prose = lines
    .filter((line) => !BULLET.test(line))
    .join("\n")
    .trim();
  if (REFUSAL.test(prose)) return undefined;
  const sentences = prose.split(SENTENCE_END).map(bare).filter(Boolean);
  const nones = sentences.filter(
    (sentence) =>
      isNone(sentence) || (!RESERVATION.test(sentence) && NONE_IN_WORDS.some((form) => form.test(sentence))),
  );
  const isObjected = sentences.some(
    (sentence) =>
      !nones.includes(sentence) &&
      !/[:：]$/.test(sentence) &&
      (OBJECTION.test(sentence) || (sentence.length >= SHORTEST_QUOTE && output.includes(sentence))),
  );
  const listed = items.filter((item) => !isNone(item));
  // What stands beside "no contradictions" may be its reasons or its exceptions.
  if (nones.length > 0) return listed.length > 0 || isObjected || RESERVATION.test(prose) ? undefined : [];
  if (listed.length > 0) return listed;
  if (isObjected) return [prose];
  return items.length > 0 ? [] : undefined;
}

function isNone(text: string): boolean {
  const words = bare(bare(text).replace(/^(?:contradictions?|answer|矛盾(?:之处)?|答案?)[*\s]*[:：]/i, ""));
  return NONE.test(words) || /^(?:no contradictions?(?: found)?|(?:无|没有)矛盾)$/i.test(words);
}
