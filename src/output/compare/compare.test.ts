import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compareTexts } from "./compare.ts";

/** Each line with its marks in «», and a gap as null. */
const shown = (texts, base = 0) =>
  compareTexts(texts, base).map((lines) =>
    lines.map((spans) =>
      spans.length ? spans.map(({ text, differs }) => (differs ? `«${text}»` : text)).join("") : null,
    ),
  );

test.each([
  ["Pay 1,200.50 by Friday.", "Pay 1,300.50 by Friday.", "Pay «1,200.50» by Friday.", "Pay «1,300.50» by Friday."],
  ["请阅读财务报告并回复", "请阅读销售报告并回复", "请阅读«财务»报告并回复", "请阅读«销售»报告并回复"],
  ["共1200元，用Python写", "共1300元，用Pascal写", "共«1200»元，用«Python»写", "共«1300»元，用«Pascal»写"],
  ["It is safe", "It is not safe", "It is safe", "It is «not »safe"],
  ["ok 😀", "ok 😁", "ok «😀»", "ok «😁»"],
])("%s beside %s", (a, b, ...marked) => expect(shown([a, b]).flat()).toEqual(marked));

test("JSON is laid out alike however it was spaced or fenced, and long numbers stay whole", () => {
  const [one, other] = shown([
    '```json\n{"id":12345678901234567891,"a":"x, y"}\n```',
    '```json\n{\n\t"id" : 12345678901234567892,\n"a":"x, y" }\n```',
  ]);
  expect(one).toEqual(["```json", "{", '  "id": «12345678901234567891»,', '  "a": "x, y"', "}", "```"]);
  expect(other[2]).toBe('  "id": «12345678901234567892»,');
});

test("common lines stand level in three texts, and the base is marked against each", () => {
  expect(shown(["new\na 1\nb 2\nend", "a 1\nb 3\nend", "a 5\nb 3"], 1)).toEqual([
    ["«new»", "a 1", "b «2»", "end"],
    [null, "a «1»", "b «3»", "«end»"],
    [null, "a «5»", "b 3", null],
  ]);
});

test("a field stands beside its namesake, though its value differs and another comes before it", () => {
  const [one, other] = shown(['{"due":30}', '{"memo":"x","due":14}']);
  expect([one.slice(1, 3), other.slice(1, 3)]).toEqual([
    [null, '  "due": «30»'],
    ['«  "memo": "x",»', '  "due": «14»'],
  ]);
});

test("no text is lost or invented, and what is left unmarked is the same", () => {
  const word = fc.constantFrom("a", "b", "12", "报告", "😀", "😁", " ", "\n");
  const text = fc.array(word, { maxLength: 300 }).map((words) => `x${words.join("")}x`);
  fc.assert(
    fc.property(fc.array(text, { minLength: 1, maxLength: 3 }), (texts) => {
      const columns = compareTexts(texts, texts.length - 1);
      const joined = columns.map((lines) =>
        lines.filter((spans) => spans.length).map((spans) => spans.map(({ text }) => text).join("")),
      );
      expect(joined.map((lines) => lines.join("\n"))).toEqual(texts);
      expect(new Set(columns.map(({ length }) => length)).size).toBe(1);
      expect(columns.flat(2).every(({ text }) => text.isWellFormed())).toBe(true);
      const unmarked = columns.map((lines) =>
        lines
          .flat()
          .map(({ text, differs }) => (differs ? "" : text))
          .join(""),
      );
      if (texts.length === 2) expect(unmarked[0]).toBe(unmarked[1]);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test.each([
  ["one line of Chinese", (seed) => `${seed}季度预算评审`.repeat(600_000)],
  ["a JSON list", (seed) => `[${`${seed},`.repeat(5_000_000)}0]`],
  ["short lines", (seed) => `${seed}\n`.repeat(5_000_000)],
])("of 10 MB as %s only the start is compared", (_, make) => {
  const columns = compareTexts([make(1), make(2)], 0);
  expect(JSON.stringify(columns).length).toBeLessThan(1_000_000);
  expect(columns.map((lines) => lines.at(-1))).toEqual(Array(2).fill([{ text: "…", differs: true }]));
});
