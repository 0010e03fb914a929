// What a Chinese keyboard, a web page or a chat puts in place of YAML's punctuation.
import { type Document, isPair, isScalar, isSeq, type Scalar, visit } from "yaml";
import { type ListKind, listSlipIn } from "./list-slips.ts";

const UNSEEN: [RegExp, string][] = [
  [/^[ \t-]*[^\s:#]+：/, "a full-width colon (：); write an ASCII colon and a space"],
  [/^[ \t-]*(?:[^\s:#]+:?)?\u3000/, "a full-width space; write ordinary spaces"],
  [/^[ \t-]*(?:[^\s:#]+:?)?\u00a0/, "a no-break space; write ordinary spaces"],
  [/^\s*(?:-[^\s-]|[－•·])/, "an item without an ASCII dash and a space before it"],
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

/** Says what a list holds, given the keys that lead to it: `validations.rules.terms`. Nothing for other values. */
export type Lists = (keys: string) => ListKind | undefined;

/** The first value that is sound YAML, but likely not what was meant. Left alone, it would never match anything. */
export function slipIn(
  document: Document,
  text: string,
  lists?: Lists,
): { offset: number; message: string } | undefined {
  let slip: { offset: number; message: string } | undefined;
  visit(document, {
    Scalar(role, scalar, ancestors) {
      const keys = ancestors.filter(isPair).map(({ key }) => (isScalar(key) ? key.value : ""));
      const what = slipOf(scalar, ancestors.at(-1), text, role === "key" ? undefined : lists?.(keys.join(".")));
      if (!what) return undefined;
      const message = `${what}, or put the value in ASCII quotes ("…") if it is meant as it is`;
      slip = { offset: scalar.range?.[0] ?? 0, message };
      return visit.BREAK;
    },
  });
  return slip;
}

function slipOf({ type, value, range }: Scalar, parent: unknown, text: string, kind?: ListKind): string | undefined {
  if (typeof value !== "string") return undefined;
  const isItem = isSeq(parent);
  if (kind && !isItem && type === "BLOCK_LITERAL" && value.trim().includes("\n")) {
    return "the lines after | are read as one item; take it out and begin each with a dash";
  }
  if (type !== "PLAIN") return undefined;
  const isInBrackets = isItem && parent.flow === true;
  const mistyped = mistypedIn(value, isInBrackets);
  if (mistyped || !kind) return mistyped;
  const [start = 0, end] = range ?? [];
  const beginsLine = !isItem && /\n *$/.test(text.slice(Math.max(0, start - 200), start));
  return listSlipIn({ value, source: text.slice(start, end), isItem, beginsLine }, kind);
}

function mistypedIn(value: string, isInBrackets: boolean): string | undefined {
  if (isInBrackets && /[，、]/.test(value)) return "a full-width comma does not divide a list; write an ASCII comma";
  if (isInBrackets && value.includes("；"))
    return "a full-width semicolon does not divide a list; write an ASCII comma";
  if (/[\u3000\u00a0]#|\s＃/.test(value)) return "a comment needs an ordinary space and an ASCII #; write those";
  if (/^[【［][^】］]*[,，、][^】］]*[】］]$/.test(value)) return "full-width brackets make no list; write [a, b]";
  if (/^(?:[“”][^“”]*[“”]|[‘’][^‘’]*[‘’])$/.test(value))
    return "curly quotes are no quotes in YAML; write straight ones";
  return undefined;
}
