import { normalized } from "../../values/normalized.ts";

/** Names that need no `aliases`. */
const WELL_KNOWN = [
  ["Kubernetes", "K8s"],
  ["MongoDB", "Mongo"],
  ["PostgreSQL", "Postgres"],
  ["Node.js", "NodeJS"],
];

/** A letter of a script that puts spaces between words. */
const LETTER = String.raw`a-z\u00df-\u024f\u0370-\u052f`;
const SPACED = new RegExp(`[${LETTER}\\d]`);
const GAP = /[\s_\u2010-\u2015-]+/g;

/** Without case, width and invisible characters. */
export function folded(text: string): string {
  return normalized(text, "NFKC")
    .replace(/\p{Cf}/gu, "")
    .toLowerCase();
}

export interface Terms {
  /** Global, for folded text. It holds only literals, so it cannot backtrack far. */
  pattern: RegExp;
  /** The term, as the contract has it, that a match stands for. */
  termOf(match: string): string;
}

export function compileTerms(terms: readonly string[], aliases: Record<string, string[]>): Terms {
  const keyOf = (name: string): string => folded(name).replace(GAP, "");
  const spellings = terms.map((term) => ({ name: term, term }));
  const termsByKey = new Map(terms.map((term) => [keyOf(term), term]));
  const groups = [...Object.entries(aliases).map(([name, others]) => [name, ...others]), ...WELL_KNOWN];
  for (const { term, name } of spellings) {
    const others = groups.filter((group) => group.some((other) => keyOf(other) === keyOf(name))).flat();
    for (const other of others.filter((other) => !spellings.some((known) => known.name === other))) {
      spellings.push({ name: other, term });
      if (!termsByKey.has(keyOf(other))) termsByKey.set(keyOf(other), term);
    }
  }
  const sources = spellings
    .map(({ name }) => folded(name))
    .sort((a, b) => b.length - a.length)
    .map(sourceOf);
  return { pattern: new RegExp(sources.join("|"), "g"), termOf: (match) => termsByKey.get(keyOf(match)) ?? match };
}

/** A whole word where words are spaced. A version may follow a name: "MongoDB7". */
function sourceOf(name: string): string {
  const [first, last] = [name.charAt(0), name.at(-1) ?? ""];
  const rest = name.slice(1).split(GAP).map(RegExp.escape).join(String.raw`[\s_\u2010-\u2015-]{0,3}`);
  // Looking behind only after the first character lets the engine skip ahead to it.
  const opening = SPACED.test(first) ? `(?<![${LETTER}\\d].)` : "";
  const closing = /\d/.test(last)
    ? `(?![${LETTER}\\d])`
    : name.length === 1
      ? `(?![${LETTER}\\d+#])`
      : `(?![${LETTER}])`;
  return RegExp.escape(first) + opening + rest + (SPACED.test(last) ? closing : "");
}
