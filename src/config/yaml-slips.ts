// What a Chinese keyboard, a web page or a chat puts in place of YAML's punctuation.
import { type Document, isSeq, visit } from "yaml";

const UNSEEN: [RegExp, string][] = [
  [/^[ \t-]*[^\s:#]+：/, "a full-width colon (：); write an ASCII colon and a space"],
  [/^[ \t-]*(?:[^\s:#]+:?)?\u3000/, "a full-width space; write ordinary spaces"],
  [/^[ \t-]*(?:[^\s:#]+:?)?\u00a0/, "a no-break space; write ordinary spaces"],
  [/^\s*\/[/*]/, "a comment with a slash; YAML's begin with #, and JSON has none"],
  [/^```/, "a Markdown fence; take it out"],
];

/** Follows an error at this line. The parser often stumbles a line before or after the cause. */
export function remarkOn(lines: string[], at: number): string {
  for (const line of [at, at - 1, at + 1]) {
    const [, what] = UNSEEN.find(([pattern]) => pattern.test(lines[line - 1] ?? "")) ?? [];
    if (what) return ` (line ${line} has ${what})`;
  }
  return "";
}

/** The first value that is sound YAML, but likely not what was meant. Left alone, it would never match anything. */
export function slipIn(document: Document): { offset: number; message: string } | undefined {
  let slip: { offset: number; message: string } | undefined;
  visit(document, {
    Scalar(_, { type, value, range }, ancestors) {
      if (type !== "PLAIN" || typeof value !== "string") return undefined;
      const parent = ancestors.at(-1);
      const what = mistypedIn(value, isSeq(parent) && parent.flow === true);
      if (!what) return undefined;
      slip = { offset: range?.[0] ?? 0, message: `${what}, or put the value in ASCII quotes if it is meant as it is` };
      return visit.BREAK;
    },
  });
  return slip;
}

function mistypedIn(value: string, isInBrackets: boolean): string | undefined {
  if (isInBrackets && /[，、]/.test(value)) return "a full-width comma does not divide a list; write an ASCII comma";
  if (/^[【［][^】］]*[,，、][^】］]*[】］]$/.test(value)) return "full-width brackets make no list; write [a, b]";
  if (/^(?:[“”][^“”]*[“”]|[‘’][^‘’]*[‘’])$/.test(value))
    return "curly quotes are no quotes in YAML; write straight ones";
  return undefined;
}
