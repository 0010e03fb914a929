import { expect, test } from "vitest";
import { merge } from "./merge.ts";

const lines = (letters) => letters && [...letters].join("\r\n");

test.for([
  ["neighbouring lines", "abcd", "aXcd", "abYd", "aXYd"],
  ["an insertion and a removal", "abcd", "Xabcd", "abd", "Xabd"],
  ["the end, with no line break after it", "abcd", "Xbcd", "abcdY", "XbcdY"],
  ["the same line", "abcd", "aXcd", "aYcd", undefined],
  ["a line that has a twin elsewhere", "abab.", "aXab.", "aYab.", undefined],
  ["two insertions at one place", "abc", "aXbc", "aYbc", undefined],
])("%s", ([, base, ours, theirs, merged]) => {
  expect(merge(lines(base), lines(ours), lines(theirs))).toBe(lines(merged));
  expect(merge(lines(base), lines(theirs), lines(ours))).toBe(lines(merged));
});
