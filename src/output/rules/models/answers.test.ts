import * as fc from "fast-check";
import { expect, test } from "vitest";
import { contradictionsIn } from "./contradictions.ts";
import { piecesOf } from "./pieces.ts";
import { statedValue } from "./stated-value.ts";

const scene = { field: "total", notation: { timeZone: "UTC" }, now: Date.UTC(2027, 0, 4) };

test.for([
  [5, "**1,200**", "1,200"],
  [5, "The total for 2027 is 1,200.", "1,200"],
  [5, "700 + 500 = 1200", "1200"],
  [5, "Adding 700 and 500 gives\n\\boxed{1{,}200}\nHope it helps", "1,200"],
  [5, "1200\n\n(700 for the hotel and 500 for the train)", "1200"],
  [5, '```json\n{"items": 2, "total": 1200}\n```', 1200],
  [5, "三项合计为一千二百元。", "一千二百元"],
  [5, "The total is 300. Let me know if you don't agree!", "300"],
  [5, "Total: 300 (3 items)\n\nAnything else?", "300"],
  [5, "Total: 1200\nHotel: 700\nTrain: 500", "1200"],
  [5, "Either 1200 or 1300", undefined],
  [5, "It is not 1200", undefined],
  [5, "I cannot add up the 3 items", undefined],
  [5, "Looks good!", undefined],
  ["14:00", "The meeting starts at 2:00 PM.", "2:00 PM"],
  ["Redis", "The database is SQLite.", "SQLite"],
])("for a value like %j, %j gives %j", ([like, answer, value]) =>
  expect(statedValue(answer, like, scene)).toEqual(value),
);

test.for([
  "[]",
  "```json\n[]\n```",
  "**None.**",
  "- none",
  '["none"]',
  "无",
  "NONE\n\nThe output matches the source.",
  "没有发现与原文矛盾的内容。",
  '{"contradictions": []}',
  '{"faithful": true}',
  "There are no statements that contradict the source.",
  "I compared both.\n[]",
])("%j lists no contradiction", (answer) => expect(contradictionsIn(answer, "Speed degraded by 20%.")).toEqual([]));

test.for([
  '["says degraded"]',
  'Found one:\n```json\n{"contradictions": [{"statement": "degraded"}]}\n```',
  '{"faithful": true, "contradictions": ["degraded"]}',
  "Speed degraded by 20%.",
  "The date is consistent. That it degraded contradicts the source.",
  "The source says optimised, not degraded. No other contradictions.",
  "1. No users saw it degraded",
  "1、degraded 与原文不符",
  'It has "degraded", but the source says "optimised" [1]',
])("%j lists one", (answer) =>
  expect(contradictionsIn(answer, "Speed degraded by 20%.")).toEqual([expect.stringContaining("degraded")]),
);

test.for([
  "Sure!",
  "{}",
  '{"error": "busy"}',
  '["cut of',
  "No contradictions, except for the date.",
  "除日期外没有矛盾",
  "I cannot tell whether it contradicts the source.",
  "The output is not faithful.",
])("%j never passes for none", (answer) => expect(contradictionsIn(answer, "Speed degraded by 20%.")).not.toEqual([]));

test("pieces lose nothing, and split no character", () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", "\n", "。", "😀"), maxLength: 200 });
  const isKept = fc.property(text, fc.integer({ min: 2, max: 30 }), (whole, longest) => {
    const pieces = piecesOf(whole, longest);
    return pieces.join("") === whole && pieces.every((piece) => piece.length <= longest && piece.isWellFormed());
  });
  return fc.assert(isKept, { seed: 5 });
});
