import type { Stats } from "node:fs";
import type { TestExpression } from "unbash";
import { type Expansion, expandWord } from "../../recognise/shell/expand.ts";
import type { Argument } from "../../recognise/simple-command.ts";
import { globMatcher } from "./glob.ts";
import { patternOf } from "./words.ts";

/** Undefined if it cannot be foreseen. */
export type Truth = boolean | undefined;
/** Null if the file is not there; undefined if that cannot be told. */
export type Look = (file: Argument, followsLink: boolean) => Stats | null | undefined;

const OF_FILE: Record<string, (stats: Stats) => boolean> = {
  "-e": () => true,
  "-f": (stats) => stats.isFile(),
  "-d": (stats) => stats.isDirectory(),
  "-s": (stats) => stats.size > 0,
  "-L": (stats) => stats.isSymbolicLink(),
};
const OF_TWO = new Map<string, (a: string, b: string) => boolean>([
  ["=", (a, b) => a === b],
  ["==", (a, b) => a === b],
  ["!=", (a, b) => a !== b],
  ["-eq", (a, b) => Number(a) === Number(b)],
  ["-ne", (a, b) => Number(a) !== Number(b)],
  ["-gt", (a, b) => Number(a) > Number(b)],
  ["-ge", (a, b) => Number(a) >= Number(b)],
  ["-lt", (a, b) => Number(a) < Number(b)],
  ["-le", (a, b) => Number(a) <= Number(b)],
]);

export function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

export function both(a: Truth, b: Truth): Truth {
  return a === false || b === false ? false : a && b;
}

export function either(a: Truth, b: Truth): Truth {
  return not(both(not(a), not(b)));
}

/** The arguments of `test`. */
export function testHolds(args: readonly Argument[], look: Look): Truth {
  if (!args.every(({ known }) => known)) return undefined;
  const [first = "", second = "", third = ""] = args.map(({ text }) => text);
  if (args.length > 1 && first === "!") return not(testHolds(args.slice(1), look));
  if (args.length === 3) return OF_TWO.get(second)?.(first, third);
  if (args.length !== 2) return undefined;
  if (first === "-n" || first === "-z") return (second === "") === (first === "-z");
  const holds = first.startsWith("-") ? OF_FILE[first] : undefined;
  const stats = holds && look(args[1] as Argument, first !== "-L");
  return stats === undefined ? undefined : stats !== null && holds?.(stats);
}

/** What stands in `[[ … ]]`. */
export function expressionHolds(node: TestExpression, expansion: Expansion, look: Look): Truth {
  const holds = (inner: TestExpression): Truth => expressionHolds(inner, expansion, look);
  switch (node.type) {
    case "TestGroup":
      return holds(node.expression);
    case "TestNot":
      return node.negations.length % 2 === 1 ? not(holds(node.operand)) : holds(node.operand);
    case "TestLogical":
      return node.operands.map(holds).reduce(node.operator === "&&" ? both : either);
    case "TestUnary":
      return testHolds([{ text: node.operator, known: true }, expandWord(node.operand, expansion)], look);
    case "TestBinary": {
      const left = expandWord(node.left, expansion);
      if (!/^[=!]?=$/.test(node.operator)) return undefined;
      const pattern = patternOf(node.right, expansion);
      return left.known && pattern.known
        ? globMatcher(pattern.text).test(left.text) === (node.operator !== "!=")
        : undefined;
    }
  }
}
