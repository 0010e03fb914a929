import * as fc from "fast-check";
import { expect, test } from "vitest";
import { mentionsIn } from "./mentions.ts";

const NOTATION = { timeZone: "Europe/Berlin" };

test("each mention has its place in the original", () => {
  const text = "1. **Paid** `¥１,200` on \\u0034 Jan 2027 at **2** PM, **1.2万元**";
  expect(mentionsIn(text, NOTATION).map(({ kind, start, end }) => [kind, text.slice(start, end)])).toEqual([
    ["number", "¥１,200"],
    ["date", "\\u0034 Jan 2027"],
    ["time", "2** PM"],
    ["number", "1.2万元"],
  ]);
});

const PIECES = [
  ..."0159,.:-/ ()$%一二十百千万亿零点半分年月日周元角T*\n".split(""),
  ...[
    "2027",
    "Jan ",
    " pm",
    "one ",
    "million ",
    "half ",
    "and ",
    "point ",
    "分之",
    " CST",
    "下午",
    "at ",
    "e9",
    "next ",
  ],
];

test("any text gives ordered mentions with sound values", () => {
  const texts = fc.array(fc.constantFrom(...PIECES), { size: "medium" }).map((pieces) => pieces.join(""));
  return fc.assert(
    fc.property(texts, (text) => {
      let last = 0;
      for (const { kind, start, end, readings } of mentionsIn(text, NOTATION)) {
        expect(start >= last && end > start && end <= text.length).toBe(true);
        expect(JSON.stringify(readings)).not.toMatch(kind === "number" ? /[a-z]|""|\[]/i : /null/);
        last = start;
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each(["9", "1,", "1.", "1 ", "111 ", "一", "万", "1万", "one ", "*", " ", "1:", "1-", "(", "1:00 Asia/Aa "])(
  "a long run of %j is read in linear time",
  (piece) => {
    const before = process.cpuUsage();
    mentionsIn(piece.repeat((piece === "9" ? 1e6 : 5e4) / piece.length), NOTATION);
    expect(process.cpuUsage(before).user / 1000).toBeLessThan(1500);
  },
);
