import JSON5 from "json5";

/** A string that was read: where it ends in the text, and how it has to be written. */
export interface Reading {
  end: number;
  source: string;
}

const DOUBLE = '"“”„＂「」『』«»`';
const SINGLE = "'‘’＇";
export const QUOTES = DOUBLE + SINGLE;
const PAIRS: Record<string, string> = { "“": "”", "‘": "’", "「": "」", "『": "』" };

const BLANK = "[ \\t\\u00a0\\u3000\\u200b-\\u200f\\u2060\\ufeff]";
/** What follows the end of a string, and seldom a quote within one. */
const AFTER_END = new RegExp(`^(${BLANK}*([,:;=}\\]，：；、｝］】]|[.。]?\\r?$|/[/*]|／／)|${BLANK}+#)`);
/** The same, where a comma or a colon is missing too. */
const BEFORE_NEXT = new RegExp(
  `^(${BLANK}*[{[]|${BLANK}+[${QUOTES}]|["'][\\w$]|${BLANK}*[\\w$]+${BLANK}*:[\\s"'{[\\d]|${BLANK}+(-?[\\d.]+|true|false|null)\\s*([,}\\]/]|$))`,
);
const NEXT_MEMBER = /^\s*([}\]{[#]|\/[/*]|["'“]|[\w$-]+\s*[:：=]|\w+ +["{[]|[\w$./:@-]+["'”]|$)/;
/** A string that was never closed ends before the next member, or before the brackets and comma that end its line. */
const UNCLOSED = /^(\$\{\w+\}|.)*?(?=(\s*[}\]])*\s*(,\s*(["'{[]|[\w$]+\s*:\s)|[,，]?(\s+\/\/.*|\s*)$))/;
const SOUND = /"[^"“”\\\r\n]*"(?=[,:}\]])/y;
const WINDOWS_PATH = /^([a-z]:|%\w+%|~|\.{1,2}|\\)\\/i;

/** Reads the string that opens at `start`. Nothing, if the text ends within it. */
export function readString(text: string, start: number, isKey: boolean): Reading | undefined {
  // What follows reads to the end of the line, which in a minified file is far.
  SOUND.lastIndex = start;
  const sound = SOUND.exec(text)?.[0];
  if (sound) return { end: start + sound.length, source: sound };

  const opener = text[start] as string;
  const quote = SINGLE.includes(opener) ? "'" : '"';
  const line = text.slice(start + 1, lineEndAfter(text, start));
  const rest = line.endsWith("\r") ? line.slice(0, -1) : line;
  const through = (length: number, closers = 1): Reading => ({
    end: start + 1 + length + closers,
    source: quoted(rest.slice(0, length), quote),
  });
  const endsAt = (at: number, follower = AFTER_END): boolean => follower.test(rest.slice(at + 1));

  // In "a”: “b" the straight quotes pair up, but no key holds a colon.
  const halfCurly = isKey ? /^[\w$./-]+(?=[“”]\s*[:：])/.exec(rest) : null;
  if (halfCurly) return through(halfCurly[0].length);

  const [first] = positionsOf(quote, rest);
  if (opener === quote && first !== undefined && (endsAt(first) || endsAt(first, BEFORE_NEXT))) return through(first);

  // In "C:\dir\" the last backslash has taken the closing quote.
  const afterPath = WINDOWS_PATH.test(rest) ? rest.indexOf(`\\${quote}`) + 1 : 0;
  if (afterPath > 0 && endsAt(afterPath)) return through(afterPath);

  const unclosedKey = isKey ? /^[\w$./-]+(?=\s*:(\s|["'{[]))/.exec(rest) : null;
  if (unclosedKey) return through(unclosedKey[0].length, 0);

  const closer = closerIn(rest, quote === '"' ? DOUBLE : SINGLE, endsAt) ?? closerIn(rest, QUOTES, endsAt);
  if (closer !== undefined) {
    const body = rest.slice(0, closer);
    // With an odd number of quotes inside, this is the end of the next string, and this one was never closed.
    const inner = [...positionsOf(quote, body)];
    if (inner.length % 2 === 0) return through(closer);
    const unclosed = UNCLOSED.exec(body)?.[0].length ?? 0;
    return unclosed < (inner[0] as number) ? through(unclosed, 0) : undefined;
  }
  const beforeNext = findMark(QUOTES, rest, (at) => endsAt(at, BEFORE_NEXT));
  if (beforeNext !== undefined) return through(beforeNext);

  const following = text.slice(start + 1 + rest.length);
  if (following.trim() === "" || first !== undefined) return undefined;
  if (!NEXT_MEMBER.test(following)) return overLines(text, start, quote);
  return through(UNCLOSED.exec(rest)?.[0].length ?? 0, 0);
}

/** A string that parses is left as it is. */
export function quoted(body: string, quote: string): string {
  if (parses(quote + body + quote)) return quote + body + quote;
  const escaped = WINDOWS_PATH.test(body)
    ? body.replace(/(?<=.)\\\\|\\/g, "\\\\")
    : body.replace(/\\(u[\da-f]{4}|x[\da-f]{2}|[^ux\d])|\\/gi, (written, valid) => (valid ? written : "\\\\"));
  const inside = escaped.replace(/\\.|["']|\r?\n/gs, (part) =>
    part === quote ? `\\${quote}` : /^\r?\n$/.test(part) ? "\\n" : part,
  );
  return quote + inside + quote;
}

/** Chinese text quotes within a string, so a pair that opens inside is passed over. */
function closerIn(rest: string, quotes: string, endsAt: (at: number) => boolean): number | undefined {
  const expected: string[] = [];
  return findMark(quotes, rest, (at) => {
    const mark = rest[at] as string;
    if (expected.at(-1) === mark) expected.pop();
    else if (endsAt(at)) return true;
    else if (PAIRS[mark]) expected.push(PAIRS[mark]);
    return false;
  });
}

/** Text with real line breaks in it, such as a pasted prompt. */
function overLines(text: string, start: number, quote: string): Reading | undefined {
  const rest = text.slice(start + 1);
  const [closer] = positionsOf(text[start] === "`" ? "`" : quote, rest);
  if (closer === undefined || !AFTER_END.test(rest.slice(closer + 1).split("\n", 1)[0] as string)) return undefined;
  return { end: start + closer + 2, source: quoted(rest.slice(0, closer), quote) };
}

/** A backslash carries a string over a line break. */
function lineEndAfter(text: string, start: number): number {
  for (let end = text.indexOf("\n", start); end >= 0; end = text.indexOf("\n", end + 1)) {
    const last = text[end - 1] === "\r" ? end - 1 : end;
    let first = last;
    while (text[first - 1] === "\\") first--;
    if ((last - first) % 2 === 0) return end;
  }
  return text.length;
}

/** Of those marks that are not escaped. They are found one by one, since the first few mostly decide. */
function* positionsOf(marks: string, text: string): Generator<number> {
  for (const found of text.matchAll(new RegExp(`\\\\.|[${marks}]`, "gs"))) if (found[0].length === 1) yield found.index;
}

function findMark(marks: string, text: string, fits: (at: number) => boolean): number | undefined {
  for (const at of positionsOf(marks, text)) if (fits(at)) return at;
  return undefined;
}

function parses(source: string): boolean {
  if (!/[\\\n]|.["']./.test(source)) return true;
  try {
    return typeof JSON5.parse(source) === "string";
  } catch {
    return false;
  }
}
