import type { Span } from "../../../openclaw/config/tree.ts";
import { QUOTES, quoted, readString } from "./strings.ts";

export type Mark = "{" | "}" | "[" | "]" | ":" | ",";

export interface Token extends Span {
  is: Mark | "word";
  /** As it has to be written. */
  source: string;
  line: number;
  /** Of its line. */
  indent: string;
  startsLine: boolean;
}

export interface Patch extends Span {
  text: string;
}

export interface Lexed {
  tokens: Token[];
  /** What makes each token, and all between them, valid by itself. */
  patches: Patch[];
  /** The text ends within a string or a comment. */
  isCut: boolean;
  /** A line was taken for a remark, or a comment was closed, where it may have been meant otherwise. */
  isGuess: boolean;
}

const MARKS: Record<Mark, string> = {
  "{": "{｛",
  "}": "}｝",
  "[": "[［【",
  "]": "]］】",
  ":": ":：=＝﹕",
  ",": ",，、;；",
};
const KEYWORDS: Record<string, string> = {
  true: "true",
  false: "false",
  null: "null",
  none: "null",
  nil: "null",
  undefined: "null",
};

const INVISIBLE = /[\u00ad\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\p{Cc}]/gu;
const INVISIBLE_RUN = new RegExp(`((?!\\s)${INVISIBLE.source})+`, "uy");
const NUMBER = /^[+-]?(Infinity|NaN|0x[\da-f]+|((0|[1-9]\d*)(\.\d*)?|\.\d+)(e[+-]?\d+)?)$/i;
const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const WORD = /(\$\{\w+\}|[^\s:：=＝,，、;；{}[\]｛｝［］【】"'“”‘’/#]|\/(?![/*])|(?<=\S)#)+/y;
/** A value without quotes runs to the end of its line, or to what can only follow it. */
const BARE_VALUE =
  /(\$\{\w+\}|.)+?(?=\s*([,}\]｝］]|[，；;、]\s*($|\/\/|["'“}\]]|[\w$]+\s*[:：])|$)|\s+(\/[/*]|#|["'“]?[\w$]+["'”]?\s*[:：]\s))/muy;

/** Reads whatever a person may have meant for JSON5. */
export function lex(text: string): Lexed {
  const lexed: Lexed = { tokens: [], patches: [], isCut: false, isGuess: false };
  const { tokens, patches } = lexed;
  const open: string[] = [];
  let [at, line, lineStart] = [0, 1, 0];
  let hasKey = false;

  function peek(pattern: RegExp, from = at): string | undefined {
    pattern.lastIndex = from;
    return pattern.exec(text)?.[0];
  }

  function pass(written: string, wanted = written): true {
    if (wanted !== written) patches.push({ start: at, end: at + written.length, text: wanted });
    for (const { index } of written.matchAll(/\n/g)) [line, lineStart] = [line + 1, at + index + 1];
    at += written.length;
    return true;
  }

  function take(is: Token["is"], end: number, source: string): true {
    const indent = peek(/[^\S\r\n]*/y, lineStart)?.replace("\ufeff", "") ?? "";
    const previous = tokens.at(-1);
    tokens.push({ is, source, start: at, end, line, indent, startsLine: !previous || previous.end <= lineStart });
    return pass(text.slice(at, end), source);
  }

  function takeWord(end: number, source: string): true {
    hasKey = expectsKey();
    return take("word", end, source);
  }

  const expectsKey = (): boolean => open.at(-1) !== "[" && !hasKey;
  const restOfLine = (): string => peek(/.*/y) as string;
  const remark = (): true => pass(restOfLine(), `// ${restOfLine()}`);

  function between(): boolean {
    const blank = peek(/\s+|\/\/.*|\/\*[\s\S]*?\*\//y);
    if (blank) return pass(blank);
    const invisible = peek(INVISIBLE_RUN);
    if (invisible) return pass(invisible, "");
    if (peek(/\/\*/y)) {
      lexed.isGuess = true;
      lexed.isCut = !text.slice(at).trimEnd().includes("\n");
      return pass(restOfLine(), `${restOfLine()} */`);
    }
    const fence = peek(/(```|~~~)[\w ]*(\r?\n|$)/y);
    if (fence) return pass(fence, "");
    const isColour = tokens.at(-1)?.is === ":" && peek(/#\w/y);
    const opener = isColour ? undefined : peek(/#|／／|\/(?=\s)/y);
    return (
      opener !== undefined && pass(opener + restOfLine().slice(opener.length), `//${restOfLine().slice(opener.length)}`)
    );
  }

  function mark(): boolean {
    const written = peek(/=>|[.。](?=\s*$)|./muy) as string;
    const found = Object.entries(MARKS).find(([, marks]) => marks.includes(written[0] as string))?.[0] as
      | Mark
      | undefined;
    const is = found ?? (peek(/[.。](?=[ \t\r]*$)/my) && tokens.at(-1)?.line === line ? "," : undefined);
    if (!is) return false;
    if (is === "{" || is === "[") open.push(is);
    if (is === "}" || is === "]")
      open.length = Math.max(
        open.lastIndexOf(is === "}" ? "{" : "["),
        is === "]" && !open.includes("[") ? open.length : 0,
      );
    hasKey = is === ":";
    return take(is, at + written.length, is);
  }

  function string(): boolean {
    if (!QUOTES.includes(text[at] as string)) return false;
    const reading = readString(text, at, expectsKey());
    if (reading) return takeWord(reading.end, reading.source);
    lexed.isCut = !text.slice(at).trimEnd().includes("\n");
    // Nothing can stand here, so no reading of the whole will be found.
    return take("word", at + restOfLine().length, "");
  }

  function key(): boolean {
    const word = peek(WORD) ?? "";
    const closer = peek(/["'”’](?=\s*[:：])/y, at + word.length) ?? "";
    const after = at + word.length + closer.length;
    // In a list or after a colon, `telegram:123` is one value.
    const isKeyPlace = expectsKey() || (tokens.at(-1)?.is === ":" && tokens.at(-1)?.line !== line);
    const hasColon = peek(isKeyPlace ? /\s*[:：=＝]/y : /[ \t]*[:：](?=[\s"'{[])/y, after);
    const lacksColon = isKeyPlace && peek(/\s*[{[]|[ \t]+(["'“]|\S+[ \t]*(,|\}|\r?$))|["']/my, after);
    if (!word || !(hasColon || lacksColon)) return false;
    const name = word.replace(INVISIBLE, "");
    hasKey = true;
    return take("word", after, closer || !IDENTIFIER.test(name) ? quoted(name, '"') : name);
  }

  /** Words outside the braces, or a line inside them that has lost its `//`. */
  function prose(): boolean {
    if (
      text.slice(lineStart, at).trim() !== "" ||
      !expectsKey() ||
      /["{}[\]]|[:：=]\s*\S|^[a-z]\w*:\s*$/.test(restOfLine())
    )
      return false;
    const rest = text.slice(at);
    const isOutside = tokens.length > 0 ? open.length === 0 && !/[}\]]/.test(rest) : /^\s*(```|[{｛])/m.test(rest);
    if (!isOutside && /[:：=,]/.test(restOfLine())) return false;
    lexed.isGuess ||= !isOutside && /^[ -~]*$/.test(restOfLine());
    lexed.isCut ||= !isOutside && rest.trim() === restOfLine().trim();
    return remark();
  }

  function value(): true {
    const grouped = tokens.at(-1)?.is === ":" && peek(/[1-9]\d{0,2}(,\d{3})+(?=\s*[,}\n])/y);
    if (grouped) return takeWord(at + grouped.length, grouped.replaceAll(",", ""));
    const word = peek(WORD) ?? "";
    const literal = literalOf(word);
    if (
      literal &&
      peek(/\s*([,，、;；}\]｝］】]|\/[/*]|$)|\s+([#"'“{[\d]|[\w$]+\s*[:：=])/my, at + word.length) !== undefined
    ) {
      return takeWord(at + word.length, literal);
    }
    const bare = peek(BARE_VALUE) ?? (text[at] as string);
    const lacksOpener = /^[^"'“]*["'”]$/.test(bare);
    const body = bare
      .replace(INVISIBLE, "")
      .trim()
      .slice(0, lacksOpener ? -1 : undefined);
    return takeWord(
      at + bare.length,
      lacksOpener ? quoted(body, bare.endsWith("'") ? "'" : '"') : (literalOf(body) ?? JSON.stringify(body)),
    );
  }

  while (at < text.length)
    between() || mark() || string() || (open.length === 0 && prose()) || key() || prose() || value();
  return lexed;
}

function literalOf(word: string): string | undefined {
  const plain = word.replace(INVISIBLE, "").normalize("NFKC");
  const lower = plain.toLowerCase();
  if (Object.hasOwn(KEYWORDS, lower)) return KEYWORDS[lower];
  return NUMBER.test(plain) && !/^(nan|infinity|NAN)$/.test(plain) ? plain : undefined;
}
