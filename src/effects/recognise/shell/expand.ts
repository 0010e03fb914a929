import type { Assignment, HereDoc, ParameterExpansionPart, Word, WordPart } from "unbash";
import type { Argument } from "../simple-command.ts";
import type { Scope } from "./scope.ts";

/** An argument and the word that it came from. */
export interface Token extends Argument {
  word?: Word | Assignment;
}

export interface Expansion {
  scope: Scope;
  /** Visits the commands inside a part, and returns what they print if it is a `$(…)`. */
  substitute(part: WordPart): Argument | undefined;
  /** For a walk that looks at files, and so can tell more of a part, and can split and glob a word. */
  evaluate?(part: WordPart): Argument | undefined;
  fields?(word: Word): Token[];
}

const WHOLE_LIST = /^"?\$(?:(@)|\{(@)\}|\{(\w+)\[@\]\})"?$/;
const BARE_VARIABLE = /^\$(?:\w+|\{\w+\})$/;

export function joined(pieces: readonly Argument[], separator = ""): Argument {
  return { text: pieces.map(({ text }) => text).join(separator), known: pieces.every(({ known }) => known) };
}

/** The arguments that a word becomes: none or several if it is a list, or a variable outside quotes. */
export function expandArguments(word: Word | Assignment, expansion: Expansion): Token[] {
  if (word.type === "Assignment") {
    const value = joined(expandValue(word, expansion), " ");
    return [{ text: `${word.name}=${value.text}`, known: value.known, word }];
  }
  const list = WHOLE_LIST.exec(word.text);
  const values = list && expansion.scope.get(list[3] ?? "@");
  if (values) return values.map(({ text, known }) => ({ text, known, word }));
  if (expansion.fields) return expansion.fields(word);
  const { text, known } = expandWord(word, expansion);
  if (!known || !BARE_VARIABLE.test(word.text)) return [{ text, known, word }];
  return text.split(/[ \t\n]+/).flatMap((field) => (field ? [{ text: field, known, word }] : []));
}

export function expandValue({ value, name, append }: Assignment, expansion: Expansion): Argument[] {
  const before = append ? (expansion.scope.get(name) ?? []) : [];
  if (value.type === "Word") return [joined([...before, expandWord(value, expansion)])];
  return [...before, ...value.elements.flatMap((element) => expandArguments(element, expansion))];
}

export function expandWord(word: Word, expansion: Expansion): Argument {
  const plain = word.parts ? expandParts(word.parts, expansion) : { text: word.value, known: true };
  const home = (word.text === "~" || word.text.startsWith("~/")) && expansion.scope.get("HOME");
  if (home) return joined([...home, { text: plain.text.slice(1), known: plain.known }]);
  return home === false ? plain : { text: plain.text, known: false };
}

export function expandHereDoc({ body, delimiter, operator }: HereDoc, expansion: Expansion): Argument {
  const literal = () => (delimiter?.quoted ? body.text : body.text.replace(/\\(?:([$`\\])|\n)/g, "$1"));
  const { text, known } = body.parts ? expandParts(body.parts, expansion) : { text: literal(), known: true };
  return { text: operator === "<<-" ? text.replace(/^\t+/gm, "") : text, known };
}

function expandParts(parts: readonly WordPart[], expansion: Expansion): Argument {
  return joined(parts.map((part) => expandPart(part, expansion)));
}

export function expandPart(part: WordPart, expansion: Expansion): Argument {
  const evaluated = expansion.evaluate?.(part);
  if (evaluated) return evaluated;
  const asWritten = { text: part.text, known: false };
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return { text: part.value, known: true };
    case "Glob":
      // The `?` of a URL and the brackets of `items[0]=x` match no file, so they stay.
      return { text: part.text, known: part.kind !== "star" };
    case "DoubleQuoted":
    case "LocaleString":
      return expandParts(part.parts, expansion);
    case "SimpleExpansion":
      return variableValue(part.text.slice(1), expansion.scope) ?? asWritten;
    case "ParameterExpansion":
      return expandParameter(part, expansion) ?? asWritten;
    default:
      return expansion.substitute(part) ?? asWritten;
  }
}

function expandParameter(part: ParameterExpansionPart, expansion: Expansion): Argument | undefined {
  const { operation, prefix, index, parameter } = part;
  const value = prefix || index ? undefined : variableValue(parameter, expansion.scope);
  if (!operation) return value;
  if (operation.type !== "Default" || operation.operator.endsWith("+")) return expansion.substitute(part);
  if (value?.text || operation.operator.endsWith("?")) return value;
  // The variable may be set where we cannot see, such as in a profile.
  return { text: expandWord(operation.operand, expansion).text, known: false };
}

function variableValue(name: string, scope: Scope): Argument | undefined {
  if (/^[1-9]$/.test(name)) return scope.get("@")?.[Number(name) - 1];
  const values = scope.get(name === "*" ? "@" : name);
  return values && joined(values, " ");
}
