import { expect, test } from "vitest";
import { dataOf, nodeAt } from "./syntax.ts";

test.each([
  ["a line separator in a string", "{ a: 'x\u2028\u2029\"', port: 1 }"],
  ["an escape in a bare key", "{ \\u0070o\\u0072t: 1 }"],
  ["a quote in a comment", "{ // it's\n /* \" */ a: 'x\\\ny', port: 1 }"],
])("reads past %s", (_, text) => {
  expect(dataOf(text, nodeAt(text, ["port"]))).toBe(1);
});
