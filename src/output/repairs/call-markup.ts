import type { OfferedTool } from "../../protocols/request.ts";
import { isAt, matchAt, skip } from "../../system/match-at.ts";
import {
  CALL_END,
  EMPTY_FRAME,
  ENVELOPE,
  FILLER,
  FORMS,
  FRAMES,
  GAP,
  JSON_FENCE,
  NAME_AS_TAG,
} from "../markup-dialects.ts";
import { MARKED_START, OPENER, PLAIN_START } from "./call-starts.ts";
import { callsIn, type WrittenCall } from "./envelope.ts";
import { isRecord, JsonReader } from "./json-reader.ts";
import { anyOf, pattern } from "./patterns.ts";
import { SchemaFit } from "./schema-fit.ts";
import { readParameters } from "./tagged-parameters.ts";
import { toolNamed } from "./tool-name.ts";

/** A run of calls with nothing but markup between them. */
export interface Markup {
  calls: WrittenCall[];
  end: number;
  /** It has marks that only a call has, unlike bare JSON or Python. */
  marked: boolean;
  /** Why it could not be read to its end. `data` is JSON or XML of another kind. */
  flaw?: "cut" | "broken" | "nameless" | "empty" | "data";
  /** It lacks its outermost brackets or ends with an opener, though the arguments so far are whole. */
  open: boolean;
}

interface Head {
  text: string;
  name: string;
}

const FRAME = pattern`${GAP}${anyOf(FRAMES.map(({ opens, before }) => (before ? pattern`${opens}(?=${GAP}${before})` : opens)))}`;
const HEADS = [...FORMS.map(({ head }) => head), NAME_AS_TAG];
const FENCE = pattern`${GAP}${JSON_FENCE}`;
const CLOSING_FENCE = pattern`${GAP}${/`{3}(?!\w)/}`;
const CLOSER = pattern`>?${GAP}(?:${CALL_END}|${FILLER})`;
/** Brackets that close a list of calls, or that the model wrote once too often. */
const BRACKETS = pattern`(?:${GAP}(?!${FILLER})[}\])]){1,8};?`;
const SEPARATOR = pattern`${GAP}[,;]?${GAP}`;
const JSON_START = pattern`\{|\[${GAP}\{`;
const MORE_JSON = /\s{0,64}(?:,\s{0,64})?["'][^\n"']{0,128}["'] ?:/y;
const HAS_ARGUMENTS = new RegExp(`\\b(?:${ENVELOPE.arguments.join("|")})["']? ?:`);
const OPENS_ARGUMENTS = pattern`\(|${GAP}(?:["{<]|${JSON_FENCE}|${CALL_END}|${FILLER}|[\w-]{1,64}</arg_key>|$)`;
const JSON_ARGUMENTS = pattern`${GAP}["{]`;
const BEFORE_CALL = pattern`${GAP}${FILLER}?`;
/** Qwen's prompt lists the tools' definitions in this tag. */
const IN_TOOL_LIST = /\s{0,64}(?:<\/tools>|\{)/y;
const LAST_OPENER = pattern`${FRAME}\s*$`;

export function readMarkup(text: string, start: number, tools: readonly OfferedTool[]): Markup {
  const end = skip(EMPTY_FRAME, text, start);
  if (end > start) return { calls: [], end, marked: true, open: false, flaw: "empty" };
  return new MarkupReader(text, start, tools).read();
}

class MarkupReader {
  readonly #text: string;
  readonly #tools: readonly OfferedTool[];
  readonly #calls: WrittenCall[] = [];
  #at: number;
  #marked: boolean;
  #inFrame = false;
  #inFence = false;
  #open = false;

  constructor(text: string, start: number, tools: readonly OfferedTool[]) {
    this.#text = text;
    this.#at = start;
    this.#tools = tools;
    this.#marked = this.#sees(OPENER) || this.#sees(MARKED_START.whole);
  }

  read(): Markup {
    let flaw: Markup["flaw"];
    do {
      this.#readOpeners();
      const head = this.#head();
      if (head !== undefined) flaw = this.#readForm(head);
      else flaw = this.#sees(JSON_START) ? this.#readEnvelope() : this.#failure(this.#at);
      flaw ??= this.#readClosers();
    } while (flaw === undefined && this.#findsAnother());
    return { calls: this.#calls, end: this.#at, marked: this.#marked, open: this.#open, ...(flaw && { flaw }) };
  }

  #sees(sticky: RegExp, at = this.#at): boolean {
    return isAt(sticky, this.#text, at);
  }

  #take(sticky: RegExp): string {
    const from = this.#at;
    this.#at = skip(sticky, this.#text, from);
    return this.#text.slice(from, this.#at);
  }

  #readOpeners(): void {
    for (let frame = this.#take(FRAME); frame !== ""; frame = this.#take(FRAME)) {
      this.#inFrame = true;
      this.#inFence ||= frame.includes("```");
    }
    this.#inFence ||= this.#take(FENCE) !== "";
    this.#take(BEFORE_CALL);
  }

  #readClosers(): Markup["flaw"] {
    this.#take(BRACKETS);
    if (this.#sees(MORE_JSON)) return "broken";
    for (;;) {
      if (this.#inFence && this.#take(CLOSING_FENCE) !== "") this.#inFence = false;
      else if (this.#take(CLOSER) === "") break;
      else [this.#marked, this.#inFrame] = [true, false];
    }
    // Some models close a call with its opening tag.
    if (this.#take(LAST_OPENER) !== "") this.#open = true;
    return undefined;
  }

  #findsAnother(): boolean {
    const at = skip(SEPARATOR, this.#text, this.#at);
    const starts = [PLAIN_START.whole, MARKED_START.whole, OPENER, ...(this.#inFrame ? [JSON_START] : [])];
    const found = starts.some((start) => this.#sees(start, at));
    if (found) this.#at = at;
    return found;
  }

  #failure(from: number): Markup["flaw"] {
    this.#at = Math.max(this.#at, from + 1);
    return this.#text.length <= skip(SEPARATOR, this.#text, this.#at) ? "cut" : "broken";
  }

  #readEnvelope(): Markup["flaw"] {
    const from = this.#at;
    const reader = new JsonReader(this.#text, from);
    const value = reader.value();
    this.#at = reader.at;
    if (value === undefined) {
      return this.#marked || HAS_ARGUMENTS.test(this.#text.slice(from, this.#at)) ? this.#failure(from) : "data";
    }
    const calls = callsIn(value, { tools: this.#tools, unclosed: reader.unclosed, framed: this.#inFrame });
    if (calls === "cut") return calls;
    if (calls === "data") {
      const definesTools = /"(?:description|properties)" ?:/.test(this.#text.slice(from, this.#at));
      return this.#inFrame && !(definesTools && this.#sees(IN_TOOL_LIST)) ? "nameless" : "data";
    }
    this.#open ||= reader.unclosed.size > 0;
    for (const call of calls) this.#calls.push(call);
    return undefined;
  }

  #head(): Head | undefined {
    for (const form of HEADS) {
      const match = matchAt(form, this.#text, this.#at);
      const name = match?.groups?.name;
      if (match && name && this.#sees(OPENS_ARGUMENTS, this.#at + match[0].length)) return { text: match[0], name };
    }
    return undefined;
  }

  #readForm({ text, name }: Head): Markup["flaw"] {
    const from = this.#at;
    this.#at += text.length;
    const value = text.endsWith("/>") ? {} : this.#readArguments(name);
    if (!this.#marked && text === `<${name}>` && !this.#toolHasKeys(name, value)) return "data";
    if (value === undefined) return this.#failure(from);
    const endTag = `</${name}>`;
    if (this.#text.startsWith(endTag, this.#at)) this.#at += endTag.length;
    this.#calls.push({ name, arguments: value });
    return undefined;
  }

  #toolHasKeys(name: string, value: unknown): boolean {
    const schema = new SchemaFit(toolNamed(name, this.#tools)?.parameters, 1000);
    return isRecord(value) && Object.keys(value).every((key) => schema.schemasOf(key).length > 0);
  }

  #readArguments(name: string): unknown {
    const isPython = this.#text[this.#at] === "(";
    this.#inFence ||= this.#take(FENCE) !== "";
    if (isPython || this.#sees(JSON_ARGUMENTS)) {
      const reader = new JsonReader(this.#text, this.#at);
      const value = isPython ? reader.keywordArguments() : reader.value();
      this.#at = reader.at;
      return reader.unclosed.has(value) ? undefined : value;
    }
    const schema = new SchemaFit(toolNamed(name, this.#tools)?.parameters, 1000);
    const { value, end } = readParameters(this.#text, this.#at, name, schema);
    this.#at = end;
    return value;
  }
}
