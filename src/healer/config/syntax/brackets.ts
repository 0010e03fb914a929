import { type Parse, type Piece, parse } from "./grammar.ts";
import type { Mark, Patch } from "./lexer.ts";

/** One way to balance the brackets. */
export interface Nesting extends Parse {
  pieces: Piece[];
  /** The brackets that it takes out or turns. */
  edits: Patch[];
}

const MOST_EDITS = 4;
/** How many half-mended nestings are followed further. */
const BEAM = 4;
/** A bracket is looked for this many tokens before the first signs of trouble. */
const REACH = 120;
const SIGNS = 3;
/** A text that needs more mends than this beside its brackets is no config with a slip in it. */
const MOST_PATCHES = 1000;

/**
 * The nestings that need the fewest brackets added, removed or turned. Where the indentation agrees with some of them
 * throughout, it rules out the others. Where it agrees with none, a missing and an extra bracket may have cancelled
 * out, so those that mend both are added, as no likelier.
 */
export function nestingsOf(tokens: Piece[]): Nesting[] {
  let beam = [nestingOf(tokens, [], Infinity)];
  for (let edits = 0; edits < MOST_EDITS && !beam.some(isWhole); edits++) beam = widened(beam);
  const whole = beam.filter(isWhole).sort((a, b) => a.oddities.length - b.oddities.length);
  const [best] = whole;
  if (!best || isTidy(best)) return whole.filter(isTidy);
  const once = widened([best]);
  const mendsBoth = [...once, ...widened(once)].filter(isTidy);
  return [...whole, ...mendsBoth.map((nesting) => ({ ...nesting, oddities: best.oddities }))];
}

const isWhole = ({ stuckAt }: Nesting): boolean => stuckAt === undefined;
const isTidy = (nesting: Nesting): boolean => isWhole(nesting) && nesting.oddities.length === 0;

/** Each nesting is as large as the file, so of those that are stuck only the ones to be followed are kept. */
function widened(beam: Nesting[]): Nesting[] {
  const kept = new Set<Nesting>();
  let leading: Nesting[] = [];
  for (const nesting of furthestOf(beam)) {
    forEachNeighbour(nesting, (neighbour) => {
      const contenders = [...leading, neighbour];
      const furthest = furthestOf(contenders);
      leading = contenders.filter((one) => furthest.includes(one));
      kept.add(neighbour);
      for (const one of contenders) if (!isWhole(one) && !leading.includes(one)) kept.delete(one);
    });
  }
  return [...kept];
}

/** Of equals, the later bracket is the likelier: a section is closed after its last member. */
function furthestOf(nestings: Nesting[]): Nesting[] {
  return nestings
    .toReversed()
    .sort((a, b) => troubleOf(b) - troubleOf(a) || reachOf(b) - reachOf(a))
    .slice(0, BEAM);
}

function nestingOf(pieces: Piece[], edits: Patch[], mostPatches = MOST_PATCHES): Nesting {
  return { ...parse(pieces, mostPatches), pieces, edits };
}

/** As offsets in the text, which compare between nestings. */
const reachOf = ({ pieces, stuckAt = pieces.length }: Nesting): number =>
  pieces[stuckAt]?.start ?? Number.MAX_SAFE_INTEGER;
const troubleOf = (nesting: Nesting): number => nesting.pieces[nesting.oddities[0] ?? -1]?.start ?? reachOf(nesting);

function forEachNeighbour(
  { pieces, edits, oddities, stuckAt = pieces.length }: Nesting,
  visit: (neighbour: Nesting) => void,
): void {
  const signs = [...oddities.slice(0, SIGNS), stuckAt];
  const open: Piece[] = [];
  for (let at = 0; at <= stuckAt; at++) {
    const [previous, piece] = [pieces[at - 1], pieces[at]];
    if (previous?.is === "{" || previous?.is === "[") open.push(previous);
    if (previous?.is === "}" || previous?.is === "]") open.pop();
    const opener = open.at(-1);
    // A file on one line has no indentation to show where the trouble starts.
    const isNear =
      signs.some((sign) => at <= sign && at > sign - REACH) || (pieces.length < 8 * REACH && oddities.length === 0);
    if (!isNear) continue;

    const add = (is: Mark): void => visit(nestingOf(pieces.toSpliced(at, 0, added(is, previous, piece)), edits));
    const rewrite = (text: Mark | ""): void => {
      const turned = text ? [{ ...(piece as Piece), is: text }] : [];
      const neighbour = nestingOf(pieces.toSpliced(at, 1, ...turned), [...edits, { ...(piece as Piece), text }]);
      // An opening bracket is turned only where that alone mends the whole.
      if (isWhole(neighbour) || (text !== "{" && text !== "[")) visit(neighbour);
    };
    if (opener && previous?.is !== ":" && piece?.is !== ":") add(opener.is === "{" ? "}" : "]");
    const startsMember = pieces[at + 1]?.is === ":" && (!opener || previous?.is === ":" || opener.is === "[");
    if (startsMember || (previous?.is === ":" && piece?.is === "}")) add("{");
    if (previous?.is === ":") add("[");
    if (piece && !piece.isAdded && "{}[]".includes(piece.is)) {
      // A bracket that opens a value was meant. Only a second one beside it can be too many.
      if ("}]".includes(piece.is) || previous?.is !== ":" || pieces[at + 1]?.is === piece.is) rewrite("");
      rewrite(({ "{": "[", "[": "{", "}": "]", "]": "}" } as const)[piece.is as "{"]);
    }
  }
}

function added(is: Mark, previous: Piece | undefined, next: Piece | undefined): Piece {
  const isBeforeNext = !previous || (is === "{" && previous.is !== ":");
  const { line, indent, start, end } = (isBeforeNext ? next : previous) as Piece;
  const offset = isBeforeNext ? start : end;
  // The brace of a list's element stood on a line of its own, further out than its members.
  const outer =
    isBeforeNext && next?.startsLine && previous
      ? { indent: indent.slice(0, (indent.length + previous.indent.length) / 2) }
      : {};
  return { is, source: is, start: offset, end: offset, line, indent, startsLine: false, isAdded: true, ...outer };
}
