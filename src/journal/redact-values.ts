import { isAt, matchAt, skip } from "../system/match-at.ts";
import { ARGUMENTS, INTO_SECRET, PRINTS, SECRET_COMMANDS, type SecretCommand } from "./redact-commands.ts";
import { secrecyOf } from "./redact-names.ts";

/** Where a value lies in a text. `quote` goes around its replacement, where JSON had a number. */
export interface Span {
  start: number;
  end: number;
  quote?: string;
}

const FIELD = /(?<![\w-])([\w-]{2,80})(\\{0,15}["']|\]|\*\*)?([ \t]{0,8}(?::=|=>|=(?!=)|[:：])(?:\*\* )?[ \t]{0,40})/g;
const FLAG = /(?<![\w-])(--[\w-]{3,60})(?:[ \t]{1,8}(?:\\\n[ \t]{0,40})?|\\{0,15}["'], ?)(?!-|\\{0,15}["']-)/g;
/** Headers and variables are often listed as `{"name": …, "value": …}`. */
const PAIR =
  /"(?:name|key)\\{0,15}": ?\\{0,15}"([\w-]{2,80})\\{0,15}",\s{0,40}\\{0,15}"value\\{0,15}": ?(?=\\{0,15}")/g;
const PROSE =
  /\b(?:pass(?:word|phrase|code)|token|secret|api key|aws_secret_access_key)(?: is:?| was| to|:)? |<(?:password|token|secret)>/gi;
const CHINESE =
  /(?:密码|密碼|口令|密钥|秘钥|金鑰|令牌|验证码|授权码|token|key(?<=api ?key))(?: ?(?:[是为為]|改[成为])[:：]?|(?<![a-z]) ?[:：=]?) ?/gi;

/** Short flags, which name a secret only for their program. */
const PROGRAM_FLAGS: { program: RegExp; flag: RegExp; value?: RegExp }[] = [
  {
    program: /curl/,
    flag: /\s(?:-[sSLkfiv]{0,6}[uU] ?|--(?:proxy-)?user[ =])/g,
    value: /^(?!\+|\d+:\d+$|\w+:\/\/)[^:]*:(?!\$[{(A-Za-z_])/,
  },
  {
    program: / -[ua] | --(?:user|auth)\b/,
    // To these, `a:b` is a path on a host, or a user and a group.
    flag: /\s(?:-[ua] |--(?:user|auth)[ =])(?<!\b(?:rsync|rclone|git) [^\n|;&]{0,200})(?!(?<=\b(?:docker|podman|nerdctl)\b(?:[^\n|;&]|\\\n){0,400})\\?["']?[\w-]{1,32}:(?:[a-z_-]{1,32}|\d{1,10})\b)/g,
    value: /^(?![\d.:]+$|localhost:\d)\w[\w.@+-]*:(?!\/\/|\$[{(A-Za-z_]|$)/,
  },
  { program: /curl/, flag: /\s-b ?/g, value: /=(?!\$)/ },
  { program: /--oauth2-bearer/, flag: /--oauth2-bearer[ =]/g },
  { program: /(?:mysql|mariadb)/, flag: /(?:mysql|mariadb)[^\n|;&]{0,200}? -p(?=\S)/g },
  { program: /sshpass\b/, flag: /sshpass -p ?/g },
  { program: /redis-cli\b/, flag: /redis-cli\b[^\n|;&]{0,200}? -a /g },
  { program: / login\b/, flag: /(?:docker|podman|az|oc) login\b[^\n|;&]{0,200}? -p ?/g },
];
const ANY_PROGRAM = new RegExp(PROGRAM_FLAGS.map(({ program }) => program.source).join("|"));

const OPENING = /(?:\[ ?)?(\\{0,15})(["'`])|[“「]/y;
const SCHEME = /(?:[A-Z][\w-]{1,30}|bearer|basic|token) (?=[^\s-])(?!https?:)/y;
const WORD_END = /[\s"'`&;|<>\u2018-\u201f\u3000-\u9fff\uff00-\uffef]|\\{1,15}["'nrt]|\\\s|$/g;
/** The rest of a header such as `a=1; b="2"`. */
const PARAMETERS = /(?:[^\r\n"'`\\=]+|=\\{0,15}"(?![\s,}\]])[^"\n]{0,2000}"|=){1,1000}/y;
const PAIR_NAME = /[\w.-]{1,200}=/y;
const NUMBER = /-?\d[\d.eE+-]*/y;
/** A word of prose has no digit or sign in it. */
const UNLIKE_PROSE = /^(?=.{4})(?:[^\d!@#%^*_+]*[\d!@#%^*_+])/;

/** The values that the name, flag or words before them declare to be secret. */
export function namedValues(text: string): Span[] {
  const spans: Span[] = [];
  function scan(pattern: RegExp, read: (match: RegExpExecArray, at: number) => [Span, boolean] | undefined): void {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [span, isSecret] = read(match, pattern.lastIndex) ?? [];
      if (!span) continue;
      if (isSecret) spans.push(span);
      // Nothing is read twice, which keeps the time linear.
      pattern.lastIndex = Math.max(pattern.lastIndex, span.end);
    }
  }
  function valueIf(at: number, pattern: RegExp | undefined): [Span, boolean] {
    const span = valueAt(text, at);
    return [span, pattern?.test(text.slice(span.start, span.end)) ?? true];
  }

  scan(FIELD, (match, at) => fieldValue(text, match, at));
  scan(FLAG, ([, name = ""], at) => (secrecyOf(name) ? valueIf(at, name === "--cookie" ? /=/ : undefined) : undefined));
  scan(PAIR, ([, name = ""], at) => (secrecyOf(name) ? valueIf(at, undefined) : undefined));
  scan(PROSE, ([words], at) => valueIf(at, words[0] === "<" ? undefined : /^(?!\d+$|[#-])(?=.{6})\D*\d/));
  scan(CHINESE, ([words], at) => valueIf(at, /[:：=]/.test(words) ? undefined : UNLIKE_PROSE));
  scan(PRINTS, (_, at) => {
    const span = valueAt(text, at);
    return [span, isAt(INTO_SECRET, text, span.end)];
  });
  if (ANY_PROGRAM.test(text)) {
    for (const { program, flag, value } of PROGRAM_FLAGS) {
      if (program.test(text)) scan(flag, (_, at) => valueIf(at, value));
    }
  }
  return spans.concat(SECRET_COMMANDS.flatMap((row) => secretArguments(text, row)));
}

function secretArguments(text: string, { command, flag, isPair }: SecretCommand): Span[] {
  const spans: Span[] = [];
  for (let match = command.exec(text); match; match = command.exec(text)) {
    const { index } = match;
    const line = matchAt(ARGUMENTS, text, index)?.[0] ?? "";
    while (flag.test(line)) {
      const name = (isPair && matchAt(PAIR_NAME, line, flag.lastIndex)?.[0]) || "";
      let { start, end } = valueAt(line, flag.lastIndex + name.length);
      // The name may be inside the quotes.
      if (isPair && !name) start = skip(PAIR_NAME, line, start);
      spans.push({ start: index + start, end: index + end });
      flag.lastIndex = end;
    }
    command.lastIndex = index + line.length;
  }
  return spans;
}

function fieldValue(text: string, match: RegExpExecArray, at: number): [Span, boolean] | undefined {
  const [, name = "", closing = "", separator = ""] = match;
  const secrecy = secrecyOf(name);
  const isQuotedKey = /["']$/.test(closing);
  if (!secrecy || (secrecy === "weak" && !isQuotedKey && separator !== "=")) return undefined;
  // `TOKEN= command` sets nothing, and `/token:refresh` or `auth-token:8080` is part of a URL.
  if (/^=\s/.test(separator) || (separator === ":" && text[match.index - 1] === "/")) return undefined;

  const opening = matchAt(OPENING, text, at)?.[0];
  if (isQuotedKey && !opening) {
    const number = matchAt(NUMBER, text, at)?.[0];
    return number ? [{ start: at, end: at + number.length, quote: closing }, true] : undefined;
  }
  const isHeader = /(?:authorization|cookie)$/i.test(name);
  if (opening) {
    const span = valueAt(text, at, isQuotedKey);
    if (isHeader) span.start = skip(SCHEME, text, span.start);
    return [span, true];
  }
  const scheme = (isHeader && matchAt(SCHEME, text, at)?.[0]) || "";
  const start = at + scheme.length;
  const hasParameters = /cookie$/i.test(name) ? isAt(PAIR_NAME, text, start) : /^(?:Digest|OAuth|AWS4)/.test(scheme);
  if (hasParameters && !separator.includes("=")) {
    const parameters = matchAt(PARAMETERS, text, start)?.[0] ?? "";
    return [{ start, end: start + parameters.length }, !/^[^=]+=\$\{?\w+\}?$/.test(parameters)];
  }
  const word = valueAt(text, start);
  const value = text.slice(word.start, word.end);
  // As in "invalid token: expired".
  const isProse = /^[a-z]+$/i.test(name) && secrecy !== "password" && /:\s/.test(separator) && !scheme;
  return [word, !(isProse && /^[A-Z]?[a-z]{1,12}$/.test(value))];
}

/** The word or quoted string that begins at `at`, without its quotes. */
function valueAt(text: string, at: number, isSurelyValue = false): Span {
  const opening = matchAt(OPENING, text, at)?.[0];
  if (!opening) {
    let end = matchAt(WORD_END, text, at)?.index ?? text.length;
    while (end > at && ",.)}]".includes(text.charAt(end - 1))) end--;
    return { start: at, end };
  }
  const start = at + opening.length;
  // In `grep "token=" file` the quote closes a string.
  if (!isSurelyValue && /[\s,;|)}\]]/.test(text.charAt(start))) return { start, end: start };
  const quote = { "“": "”", "「": "」" }[opening] ?? opening.slice(-1);
  return { start, end: closingQuote(text, start, quote, opening.split("\\").length - 1) };
}

/** A string inside other strings has its quotes escaped, so it ends at a quote with as many backslashes. */
function closingQuote(text: string, start: number, quote: string, escapes: number): number {
  let backslashes = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === "\n") return at;
    if (character === quote) {
      if (quote !== '"' || backslashes < escapes) return at - Math.min(backslashes, escapes);
      if (backslashes % (2 * escapes + 2) === escapes) return at - escapes;
    }
    backslashes = character === "\\" ? backslashes + 1 : 0;
  }
  return text.length;
}
