import { isObject, parseJson } from "../../../protocols/json.ts";
import type { Mention } from "../../values/mention.ts";
import { mentionsIn } from "../../values/mentions.ts";
import type { Scene } from "../rule.ts";
import { bare } from "./ask.ts";

const LONGEST_ANSWER = 20_000;
const LONGEST_VALUE = 60;
const LONGEST_UNIT = 12;
const REFUSAL =
  /\b(?:can(?:not|['’]t)|unable|not (?:sure|enough|possible)|(?:do not|don['’]t) (?:know|have)|insufficient|sorry)\b|无法|不能确定|不确定|不知道|抱歉/i;
const SENTENCE_END = /\n+|(?<=[a-z\d]{3}[.!]) (?=[A-Z][a-z])|。(?!$)/;
const CONCLUDING = /\b(?:answer|total|result|therefore)\b|答案|结果|[总合共]计|总金?额|所以|因此/i;
/** Brackets after a value. Those around one make it negative. */
const REMARK = /(?<=\d[^\s:：]{0,3}) ?[(（][^()（）]{0,20}\p{L}{2}[^()（）]{0,20}[)）]/u;
const NEGATION = /\bnot\b|n['’]t\b|不是|并非|不等于/i;
/** What stands before the value in a sentence that gives one. A colon between digits is part of a time. */
const LEAD_IN = /=|(?<!\d)[:：]|[:：](?!\d)|\b(?:is|are|was|be|comes to|equals)\s|是|为|等于/i;

/**
 * The value that a model's answer gives, where it should be of the kind of `like`. Nothing if the answer gives none, or
 * several. Which value is taken never depends on whether it agrees.
 */
export function statedValue(answer: string, like: unknown, scene: Scene): unknown {
  const text = answer.replace(/^```\w*\n|\n```$/g, "").trim();
  if (text.length > LONGEST_ANSWER) return undefined;
  const json = /^[{[]/.test(text) ? parseJson(text) : undefined;
  if (json !== undefined) return fromJson(json, like, scene);
  if (Array.isArray(like)) return REFUSAL.test(text) ? undefined : text;

  const kind = kindOf(like, scene);
  const valuesIn = (part: string): Mention[] =>
    mentionsIn(part, scene.notation, scene.now).filter((one) => !one.incidental && kindOfMention(one) === kind);
  const sentences = text.split(SENTENCE_END).filter((one) => kind === "text" || valuesIn(one).length > 0);
  const decisive = sentences.findLast((one) => CONCLUDING.test(one)) ?? sentences.at(-1) ?? "";
  const boxed = [...text.matchAll(/\\boxed\{((?:[^{}]|\{[^{}]*\}){1,200})\}/g)].at(-1)?.[1];
  const conclusion = bare(
    boxed?.replace(/\\text|[{}\\]/g, "") ??
      (kind === "number" ? decisive.replace(REMARK, "") : decisive).split(LEAD_IN).at(-1) ??
      "",
  );
  if (kind === "text") {
    if (REFUSAL.test(text.slice(0, 60))) return undefined;
    const isName = typeof like === "string" && like.length <= LONGEST_VALUE && !LEAD_IN.test(like);
    return (isName && sentences.length === 1 && !NEGATION.test(text) && conclusion) || bare(text);
  }
  if (REFUSAL.test(text) || NEGATION.test(decisive)) return undefined;
  const firstLine = bare(text.split("\n")[0] ?? "");
  const parts = boxed || CONCLUDING.test(decisive) ? [conclusion, firstLine] : [firstLine, conclusion];
  const plain = parts.find((part) => kindOf(part, scene) === kind);
  if (plain !== undefined) return plain;
  const found = [conclusion, text].map(valuesIn);
  const texts = new Set(found.find(({ length }) => length > 0)?.map((mention) => mention.text));
  return texts.size === 1 ? [...texts][0] : undefined;
}

type Kind = "number" | "moment" | "text";

/** A number or a moment if it is little else: "3 people" is a number, and "PostgreSQL 16" a name. */
function kindOf(value: unknown, { notation, now }: Scene): Kind {
  if (typeof value === "number") return "number";
  if (typeof value !== "string" || value.length > LONGEST_VALUE || /[\n=]/.test(value)) return "text";
  const mentions = mentionsIn(value, notation, now);
  const [first, last] = [mentions[0], mentions.at(-1)];
  if (!first || !last || first.start > 1 || value.length - last.end > LONGEST_UNIT) return "text";
  if (mentions.every((mention) => kindOfMention(mention) === "moment")) return "moment";
  const isWord = first.incidental && !/\d/.test(first.text) && first.text !== value;
  return mentions.length === 1 && !isWord ? "number" : "text";
}

function kindOfMention({ kind }: Mention): Kind {
  return kind === "number" ? "number" : "moment";
}

function fromJson(json: unknown, like: unknown, scene: Scene): unknown {
  if (Array.isArray(json) ? Array.isArray(like) : isObject(like)) return json;
  const entries = Object.entries(json as object);
  const names = [scene.field?.split(".").at(-1), "answer", "value", "result"];
  const [, value] = (entries.length === 1 ? entries[0] : entries.find(([name]) => names.includes(name))) ?? [];
  const isUsable = kindOf(like, scene) === "text" || kindOf(like, scene) === kindOf(value, scene);
  return isUsable ? (value ?? undefined) : undefined;
}
