import { type ParameterExpansionPart, parse, type Word, type WordPart } from "unbash";
import { type Expansion, expandPart, expandWord, joined, type Token } from "../../recognise/shell/expand.ts";
import type { Argument } from "../../recognise/simple-command.ts";
import { type Disk, literal } from "./disk.ts";
import { escapeGlob, expandGlob, type GlobOptions, globMatcher, isGlob, unescapeGlob } from "./glob.ts";

/** Stands for a part of a name that is made up anew, so that no file has it yet. */
export const FRESH = "yet-to-be-named";
const SPLITS = /^(SimpleExpansion|ParameterExpansion|CommandExpansion)$/;
const BREAK = "\0";

/** The arguments that bash makes of a word: braces, then expansions, splitting and globs. */
export function fieldsOf(word: Word, expansion: Expansion, disk: Disk, options: GlobOptions): Token[] {
  disk.step();
  const braces = word.parts?.find(({ type }) => type === "BraceExpansion");
  const choices = braces && choicesOf(braces.text.slice(1, -1), disk);
  if (braces && choices) {
    const [before, after] = [word.text.slice(0, braces.pos - word.pos), word.text.slice(braces.end - word.pos)];
    return choices.flatMap((choice) =>
      wordsIn(before + choice + after).flatMap((one) => fieldsOf(one, expansion, disk, options)),
    );
  }
  const { text, known } = patternOf(word, expansion, true);
  if (!known) return [{ text: unescapeGlob(text).replaceAll(BREAK, " "), known, word }];
  const isQuoted = !word.parts?.every(({ type }) => SPLITS.test(type));
  const fields = text === "" && isQuoted ? [""] : text.split(BREAK).filter(Boolean);
  return fields.flatMap((field) => {
    const matches = isGlob(field) ? expandGlob(disk, expansion.scope, field, options) : [];
    if (matches?.length) return matches.map((path) => ({ text: path, known, word }));
    return [{ text: unescapeGlob(field), known: matches !== undefined, word }];
  });
}

/** The word as a pattern, in which whatever was quoted is escaped. */
export function patternOf(word: Word, expansion: Expansion, splits = false): Argument {
  const separators = expansion.scope.get("IFS")?.[0]?.text ?? " \t\n";
  const pieces = word.parts?.map((part) => {
    if (part.type === "Glob" || part.type === "ExtendedGlob") return literal(part.text);
    const { text, known } = expandPart(part, expansion);
    if (!known || !SPLITS.test(part.type)) return { text: escapeGlob(text), known };
    const marked = splits ? Array.from(text, (one) => (separators.includes(one) ? BREAK : one)).join("") : text;
    return literal(marked.replace(/[\\()]/g, "\\$&"));
  });
  const plain = joined(pieces ?? [literal(escapeGlob(word.value))]);
  if (!word.text.startsWith("~")) return plain;
  const [home] = (/^~(\/|$)/.test(word.text) && expansion.scope.get("HOME")) || [];
  if (!home) return { ...plain, known: false };
  return { text: escapeGlob(home.text) + plain.text.slice(1), known: plain.known && home.known };
}

/** The value of a part that the ledger's walk leaves as it was written. */
export function evaluate(part: WordPart, expansion: Expansion): Argument | undefined {
  if (part.type === "Glob") return literal(part.text);
  if (part.type !== "SimpleExpansion" && part.type !== "ParameterExpansion") return undefined;
  const name = part.type === "SimpleExpansion" ? part.text.slice(1) : part.parameter;
  const parameters = expansion.scope.get("@");
  if (/^(\$|RANDOM|BASHPID)$/.test(name)) return literal(FRESH);
  if (name === "#") return parameters?.every(({ known }) => known) ? literal(String(parameters.length)) : undefined;
  const values = /^[1-9]$/.test(name)
    ? parameters && [parameters[Number(name) - 1] ?? literal("")]
    : expansion.scope.get(name);
  if (part.type === "SimpleExpansion") return /^[1-9]$/.test(name) ? values?.[0] : undefined;
  const index = part.index ? expandWord(part.index, expansion).text : "0";
  if (part.prefix || !/^\d+$/.test(index) || /^[@*]$/.test(name)) return undefined;
  return operate(values?.[Number(index)], part, expansion);
}

function operate(
  value: Argument | undefined,
  part: ParameterExpansionPart,
  expansion: Expansion,
): Argument | undefined {
  const { operation } = part;
  if (!operation || (value && !value.known)) return value;
  if (operation.type === "Default") {
    if (/[+?]$/.test(operation.operator)) return undefined;
    const isSet = value && (value.text !== "" || !operation.operator.startsWith(":"));
    return isSet ? value : expandWord(operation.operand, expansion);
  }
  if (operation.type !== "Remove" || !value) return undefined;
  const pattern = patternOf(operation.operand, expansion);
  if (!pattern.known) return undefined;
  const matcher = globMatcher(pattern.text);
  const { text } = value;
  const cuts = Array.from({ length: text.length + 1 }, (_, at) => at);
  if (operation.operator === "##" || operation.operator === "%") cuts.reverse();
  if (operation.operator.startsWith("#"))
    return literal(text.slice(cuts.find((at) => matcher.test(text.slice(0, at)))));
  return literal(
    text.slice(
      0,
      cuts.find((at) => matcher.test(text.slice(at))),
    ),
  );
}

function choicesOf(inside: string, disk: Disk): string[] | undefined {
  const range = /^(?:(-?\d+)\.\.(-?\d+)|([a-zA-Z])\.\.([a-zA-Z]))(?:\.\.-?([1-9]\d*))?$/.exec(inside);
  if (range) {
    const [, first = "", last = "", firstLetter, lastLetter = "", stride = 1] = range;
    const [from, to] = firstLetter
      ? [firstLetter.charCodeAt(0), lastLetter.charCodeAt(0)]
      : [Number(first), Number(last)];
    const width = /^0\d/.test(first) || /^0\d/.test(last) ? Math.max(first.length, last.length) : 0;
    return count(from, to, Number(stride) * (from <= to ? 1 : -1), disk).map((at) =>
      firstLetter ? String.fromCharCode(at) : String(at).padStart(width, "0"),
    );
  }
  const choices = [""];
  let depth = 0;
  for (const [piece] of inside.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|./gs)) {
    if (piece === "{" || piece === "}") depth += piece === "{" ? 1 : -1;
    if (piece === "," && depth === 0) choices.push("");
    else choices[choices.length - 1] += piece;
  }
  return choices.length > 1 ? choices : undefined;
}

export function count(from: number, to: number, stride: number, disk: Disk): number[] {
  const numbers: number[] = [];
  for (let at = from; stride > 0 ? at <= to : at >= to; at += stride) {
    disk.step();
    numbers.push(at);
  }
  return numbers;
}

function wordsIn(text: string): Word[] {
  const command = parse(`: ${text}`).commands[0]?.command;
  return command?.type === "Command" ? command.args.filter((word) => word.type === "Word") : [];
}
