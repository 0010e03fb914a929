import type { Words } from "../../../journal/causes.ts";
import { isObject } from "../../../protocols/json.ts";
import type { Contract } from "../contract.ts";
import { keyOf, type Vocabulary } from "../vocabulary.ts";
import { type JsonBlock, jsonNode, MAX_DEPTH } from "./json.ts";
import { type BrokenBlock, jsonBlocksIn, type Repeat, repeatsIn } from "./json-blocks.ts";
import { edited, isBlank, type Node, type Span } from "./node.ts";
import { MAX_PARTS, outlineOf } from "./outline.ts";
import { type Outline, RANK } from "./parts.ts";
import { textNode } from "./text.ts";

export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const MOST_REPEATS = 20;

export interface Reading {
  /** What a rule without a field sees: the JSON value if there is nothing else, and otherwise the text. */
  whole: unknown;
  /** Each JSON document that gives fields, or else the text. */
  roots: Node[];
  /** Present if the fields are labelled text. */
  outline?: Outline;
  /** The text around JSON, or the JSON within a text. It gives no field, but must not contradict one. */
  asides: Node[];
  repeats: Repeat[];
}

/** An output is read as JSON or as labelled text, whichever gives more of the contract's fields. */
export function readOutput(contract: Contract, text: string): Reading | { unreadable: Words } {
  if (text.length > MAX_OUTPUT_BYTES) {
    return { unreadable: { en: "is larger than the limit of 64 MB", zh: "超过 64 MB 的上限" } };
  }
  if (isBlank(text)) return { unreadable: { en: "is empty", zh: "内容为空" } };
  const { vocabulary, schema, needsFields } = contract;
  const { blocks, broken } = jsonBlocksIn(text);
  const [first] = blocks;
  const isAlone = first !== undefined && opens(text, first) && /^\s*(?:```\s*)?$/.test(text.slice(first.end));
  if (isAlone) return jsonReading(text, [first], first.value);

  const outline = needsFields ? outlineOf(text, vocabulary) : { labelled: [], items: [] };
  if (outline === "too many parts") {
    return { unreadable: { en: `has more than ${MAX_PARTS} fields and items`, zh: `字段和条目超过 ${MAX_PARTS} 个` } };
  }
  const root = textNode(text, outline);
  const whole = withoutEscapes(text, blocks);
  const inText = new Set(
    outline.labelled.filter(({ label, rank }) => label.isKnown && rank < RANK.title).map(({ label }) => label.keys[0]),
  );
  const scores = blocks.map(({ value }) => knownKeys(value, vocabulary));
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  const telling = blocks.filter((_, at) => (scores[at] ?? 0) > 0);
  const asText = { whole, roots: [root], outline, asides: telling.map((block) => jsonNode(text, block)), repeats: [] };
  const isText = inText.size > best;

  const suspects = isText ? broken.slice(0, 1).filter((block) => opens(text, block)) : broken;
  const failure = suspects.find((block) => isMeant(text, block, vocabulary, best === 0 && schema !== undefined));
  if (failure) {
    const { error } = failure;
    return { unreadable: { en: `is not valid JSON: ${error}`, zh: `不是合法的 JSON：${error}` } };
  }
  if (isText) return asText;
  const types = schema?.shape.types ?? [];
  const mayBeOutput = ({ value, start, end }: JsonBlock): boolean =>
    end - start > text.length / 2 || types.includes(Array.isArray(value) ? "array" : "object");
  const chosen =
    best > 0
      ? telling
      : blocks
          .filter(mayBeOutput)
          .sort((a, b) => b.end - b.start - (a.end - a.start))
          .slice(0, 1);
  if (chosen.length === 0) return asText;
  const reading = jsonReading(text, chosen, whole);
  return "roots" in reading ? { ...reading, asides: [root] } : reading;
}

function opens(text: string, { start }: Span): boolean {
  return /^\s*(?:```\w*\s*)?$/.test(text.slice(0, start));
}

function jsonReading(text: string, blocks: JsonBlock[], whole: unknown): Reading | { unreadable: Words } {
  const repeats: Repeat[] = [];
  for (const block of blocks) {
    const found = repeatsIn(text, block, MOST_REPEATS - repeats.length);
    if (found === "too deep") {
      return { unreadable: { en: `is nested more than ${MAX_DEPTH} deep`, zh: `嵌套超过 ${MAX_DEPTH} 层` } };
    }
    repeats.push(...found);
  }
  return { whole, roots: blocks.map((block) => jsonNode(text, block)), asides: [], repeats };
}

function knownKeys(value: unknown, vocabulary: Vocabulary): number {
  const object = Array.isArray(value) ? value[0] : value;
  return isObject(object) ? Object.keys(object).filter((key) => vocabulary.has(keyOf(key))).length : 0;
}

/** Whether a block that does not parse was meant as the output, and is not a scrap of code. */
function isMeant(text: string, { start, end }: BrokenBlock, vocabulary: Vocabulary, isAllThereIs: boolean): boolean {
  if (isAllThereIs && end - start > text.length / 2) return true;
  const keys = text
    .slice(start, Math.min(end, start + 10_000))
    .matchAll(/[{,，]\s*["'“]?([^"'”:：{},\s][^"'”:：{},\n]{0,40})["'”]?\s?[:：]/g);
  return [...keys].some(([, key = ""]) => vocabulary.has(keyOf(key)));
}

/** In `"…\nMongoDB"` the word would otherwise be `nMongoDB`. */
function withoutEscapes(text: string, blocks: JsonBlock[]): string {
  const unescaped = ({ start, end }: Span): string =>
    text.slice(start, end).replace(/\\(?:u[\da-fA-F]{4}|.)/g, (escaped) => JSON.parse(`"${escaped}"`));
  return edited(
    text,
    blocks.map((block) => ({ ...block, text: unescaped(block) })),
  );
}
