import JSON5 from "json5";
import { newlineOf } from "../../../openclaw/config/splice.ts";
import { type Nesting, nestingsOf } from "./brackets.ts";
import type { Piece } from "./grammar.ts";
import { type Lexed, lex, type Patch } from "./lexer.ts";

/** One way to make a text parse. */
export interface Reading {
  text: string;
  data: unknown;
  /** How many lines' indentation speaks against it. */
  oddities: number;
  /** The first line that it changes. */
  line: number;
  /** It adds brackets at the very end or start, so the text may have gone on. */
  closes: "nothing" | "the top level" | "more";
}

export interface Readings {
  /** Each with other data, the likeliest first. */
  readings: Reading[];
  /** The text breaks off within a value, or a section. */
  isCut: boolean;
  isGuess: boolean;
}

const MOST_READINGS = 200;

/** Changes only what keeps the text from parsing. */
export function punctuate(text: string): Readings {
  const lexed = lex(text);
  const { tokens } = lexed;
  const nestings = tokens.length === 0 || lexed.isCut ? [] : nestingsOf(tokens);
  const ranked = nestings
    .map((nesting) => ({ nesting, ...layOut(text, nesting) }))
    .sort((a, b) => a.nesting.oddities.length - b.nesting.oddities.length || a.awkwardness - b.awkwardness);

  const byData = new Map<string, Reading>();
  for (const { nesting, brackets } of ranked.slice(0, MOST_READINGS)) {
    const reading = readingOf(text, lexed, nesting, brackets);
    if (reading && !byData.has(JSON.stringify(reading.data))) byData.set(JSON.stringify(reading.data), reading);
  }
  const readings = [...byData.values()];
  const best = ranked[0]?.nesting;
  // A turned bracket is sure only where it is the one bracket at fault.
  const turns = best?.edits.some((edit) => edit.text !== "") === true;
  const isGuess = lexed.isGuess || (turns && (best.oddities.length > 0 || best.pieces.length !== tokens.length));
  const depth = tokens.reduce((sum, { is }) => sum + Number("{[".includes(is)) - Number("}]".includes(is)), 0);
  const last = tokens.at(-1);
  const endsAtTop = last?.is === "}" && last.indent === tokens[0]?.indent && last.startsLine;
  return {
    readings,
    isGuess,
    isCut: lexed.isCut || (depth > 0 && !endsAtTop && (readings[0]?.closes ?? "more") === "more"),
  };
}

function readingOf(text: string, lexed: Lexed, nesting: Nesting, brackets: Map<Piece, Patch>): Reading | undefined {
  // The comma after an added bracket follows it to wherever it is laid out.
  const own: Nesting["patches"] = [...nesting.edits, ...nesting.patches];
  const patches = [
    ...lexed.patches.filter((patch) => !own.some(({ start, end }) => start === patch.start && end === patch.end)),
    ...own.filter(({ after }) => !after?.isAdded),
    ...[...brackets].map(([piece, patch]) => ({
      ...patch,
      text:
        patch.text +
        own
          .filter(({ after }) => after === piece)
          .map((one) => one.text)
          .join(""),
    })),
  ].sort((a, b) => a.start - b.start || a.end - b.end);

  let [mended, copied] = ["", 0];
  for (const patch of patches) [mended, copied] = [mended + text.slice(copied, patch.start) + patch.text, patch.end];
  mended += text.slice(copied);
  try {
    const line = text.slice(0, patches[0]?.start).split("\n").length;
    return {
      text: mended,
      data: JSON5.parse(mended),
      oddities: nesting.oddities.length,
      line,
      closes: closesOf(text, nesting.pieces),
    };
  } catch {
    return undefined;
  }
}

function closesOf(text: string, pieces: Piece[]): Reading["closes"] {
  const lastAt = pieces.findLastIndex(({ isAdded }) => !isAdded);
  const added = pieces.length - 1 - lastAt;
  if (added === 0) return pieces[0]?.isAdded ? "the top level" : "nothing";
  const last = pieces[lastAt] as Piece;
  // A last comma promises more, unless the file puts one after every last member.
  const trailsCommas = pieces.some(
    ({ is }, at) => is === "," && at < lastAt && "}]".includes(pieces[at + 1]?.is as string),
  );
  const isWhole =
    last.is === ","
      ? trailsCommas || pieces[0]?.isAdded
      : last.is !== "word" || /["'\n]/.test(text.slice(last.end - 1));
  return added === 1 && isWhole ? "the top level" : "more";
}

/** Writes each added bracket as its partner is written: on a line of its own, or within one. */
function layOut(text: string, { pieces }: Nesting): { brackets: Map<Piece, Patch>; awkwardness: number } {
  const brackets = new Map<Piece, Patch>();
  const open: { piece: Piece; isBlock: boolean }[] = [];
  let awkwardness = 0;
  for (const [at, piece] of pieces.entries()) {
    const [previous, next] = [pieces[at - 1], pieces.slice(at + 1, at + 9).find(({ isAdded }) => !isAdded)];
    const isOpener = piece.is === "{" || piece.is === "[";
    if (isOpener) open.push({ piece, isBlock: Boolean(next?.startsLine) });
    const opener = piece.is === "}" || piece.is === "]" ? open.pop() : undefined;
    if (!piece.isAdded) continue;

    const put = (offset: number, source: string): unknown =>
      brackets.set(piece, { start: offset, end: offset, text: source });
    const endsLine = !next || next.startsLine;
    if (isOpener)
      put(piece.start, previous?.is === ":" ? ` ${piece.is}` : previous ? `${piece.is} ` : piece.is + newlineOf(text));
    else if (next?.is === "," && next.startsLine) put(next.start, piece.is);
    else if (opener?.isBlock && endsLine) {
      const lineEnd = piece.end + (/^.*/.exec(text.slice(piece.end, next?.start))?.[0].length ?? 0);
      put(lineEnd, newlineOf(text) + opener.piece.indent + piece.is);
    } else {
      const isSpaced = text[opener?.piece.end ?? 0] === " ";
      put(piece.end, isSpaced ? ` ${piece.is}` : piece.is);
      awkwardness +=
        Number(Boolean(opener?.isBlock)) +
        Number(previous?.is === ",") +
        Number(!endsLine && !pieces[at + 2]?.startsLine);
    }
  }
  return { brackets, awkwardness };
}
