import { execa } from "execa";
import * as fc from "fast-check";
import JSON5 from "json5";
import { expect, test } from "vitest";
import { SAMPLE } from "../../../../test/support/config-patient.ts";
import { isComment, tokenize } from "../../../openclaw/config/tree.ts";
import { punctuate } from "./punctuate.ts";

const textsOf = (text) => punctuate(text).readings.map((reading) => reading.text);

test.each([
  ["{a: 1 b: 2,, c: [1 2,,]}", "{a: 1, b: 2, c: [1, 2,]}"],
  ['{"a": "x" "b" "y"; c = 1.\n}', '{"a": "x", "b": "y", c : 1.\n}'],
  ["｛“a”： “他说“你好”，再见”， b： ‘x’｝", '{"a": "他说“你好”，再见", b: \'x\'}'],
  ['{"a”: “b", c: "保持：“原样”，" d: １２}', '{"a": "b", c: "保持：“原样”，", d: 12}'],
  ["{a: True, b: None, # it's 好，\n c: FALSE}", "{a: true, b: null, // it's 好，\n c: false}"],
  [
    "{a: http://x.y/v1, b: 12:AB-c, c: [tg:1, x y], d: 你好，世界\n}",
    '{a: "http://x.y/v1", b: "12:AB-c", c: ["tg:1", "x y"], d: "你好，世界"\n}',
  ],
  ["{my-key: $\u007bKEY}, n: 128,000}", '{"my-key": "$\u007bKEY}", n: 128000}'],
  ['{\u200ba\u200b: "keep\u200b",\u2060 b: 1}\0\0', '{a: "keep\u200b", b: 1}'],
  [
    String.raw`{a: "C:\users\new", b: "D:\x\", c: "tab\t"}`,
    String.raw`{a: "C:\\users\\new", b: "D:\\x\\", c: "tab\t"}`,
  ],
  ["Here you go:\n```json\n{a: 1}\n```\nEnjoy", "// Here you go:\n{a: 1}\n// Enjoy"],
  [
    '{\n "a": "x,\n "b: 1,\n c": y",\n d: "say "hi" now"\n}',
    '{\n "a": "x",\n "b": 1,\n "c": "y",\n d: "say \\"hi\\" now"\n}',
  ],
  ['{\n a: "one\ntwo words",\n b:,\n}', '{\n a: "one\\ntwo words",\n b: null,\n}'],
  ['{\r\n  "a": {\r\n    "b": 1\r\n  "c": 2\r\n}', '{\r\n  "a": {\r\n    "b": 1\r\n  },\r\n  "c": 2\r\n}'],
  ["{\n  a: {\n    b: 1,\n  }},\n  c: [1},\n}", "{\n  a: {\n    b: 1,\n  },\n  c: [1],\n}"],
  ["{\n  a:\n    b: 1\n  },\n}", "{\n  a: {\n    b: 1\n  },\n}"],
  ["{a: 1};", "{a: 1}"],
])("mends %j", (text, mended) => {
  expect(textsOf(text)).toEqual([mended]);
});

test("gives every reading where the indentation allows several", () => {
  expect(textsOf("{\n  a: { b: { c: 1, d: 2 },\n  e: 3\n}").map((text) => JSON5.parse(text))).toEqual([
    { a: { b: { c: 1, d: 2 } }, e: 3 },
    { a: { b: { c: 1 }, d: 2 }, e: 3 },
  ]);
});

const STRICT = JSON.stringify(JSON5.parse(SAMPLE), null, 2);
const CONFIGS = [
  SAMPLE,
  SAMPLE.replaceAll("\n", "\r\n"),
  STRICT,
  STRICT.replace(/^ +/gm, (indent) => "\t".repeat(indent.length / 2)),
];
const isString = (text) => text.startsWith('"');
const isPlain = (text) => /^"[a-z][\w./:-]*"$/i.test(text);

/** What a slip of the hand, an input method or a chat program does to one token. */
const SLIPS = [
  [(text) => text === ",", () => " "],
  [(text) => text === ",", () => ",,"],
  [(text) => text === ",", () => "，"],
  [(text) => text === ",", () => ";"],
  [(text) => text === ":", () => "："],
  [(text) => text === ":", () => " ="],
  [(text) => text === ":", () => ""],
  [isString, (text) => `“${text.slice(1, -1)}”`],
  [isString, (text) => `${text.slice(0, -1)}”`],
  [isPlain, (text) => text.slice(1, -1)],
  [isPlain, (text) => text.slice(1)],
  [isPlain, (text) => text.slice(0, -1)],
  [(text) => /^(true|false)$/.test(text), (text) => text[0].toUpperCase() + text.slice(1)],
  [(text) => text.startsWith("//"), (text) => `#${text.slice(2)}`],
  [() => true, (text) => `\u200b${text}`],
  [(text) => /^[}\]]$/.test(text), () => ""],
  [(text) => /^[{}\]]$/.test(text), (text) => text + text],
  [(text) => text === "{", () => ""],
];

function mutated(text, slips) {
  const tokens = tokenize(text);
  const byLine = new Map();
  for (const [kind, place] of slips) {
    const [applies, change] = SLIPS[kind];
    const candidates = tokens.filter((token) => applies(token.text));
    const token = candidates[place % candidates.length];
    if (token) byLine.set(text.lastIndexOf("\n", token.start), { ...token, text: change(token.text) });
  }
  return [...byLine.values()]
    .sort((a, b) => b.start - a.start)
    .reduce((result, { start, end, text: source }) => result.slice(0, start) + source + result.slice(end), text);
}

test("a mutated config comes back with the same data and comments, or has no sure reading", async () => {
  const commentsOf = (text) =>
    tokenize(text)
      .filter(isComment)
      .map((token) => token.text.trim());
  const slips = fc.array(fc.tuple(fc.nat(SLIPS.length - 1), fc.nat(500)), { minLength: 1, maxLength: 4 });
  const numRuns = 500;
  let sure = 0;
  await fc.assert(
    fc.property(fc.constantFrom(...CONFIGS), slips, (text, chosen) => {
      const broken = mutated(text, chosen);
      const { readings, isCut, isGuess } = punctuate(broken);
      if (readings.length !== 1 || isCut || isGuess) return;
      sure++;
      expect(readings[0].data, broken).toEqual(JSON5.parse(text));
      expect(commentsOf(readings[0].text), broken).toEqual(commentsOf(text));
    }),
    { seed: 4, numRuns },
  );
  expect(sure / numRuns).toBeGreaterThan(0.9);
});

test("wherever a config is cut, no reading passes for the whole", () => {
  for (let length = SAMPLE.indexOf("{") + 1; length < SAMPLE.lastIndexOf("}"); length += 3) {
    const { readings, isCut } = punctuate(SAMPLE.slice(0, length));
    const passes = isCut ? [] : readings.filter(({ closes }) => closes === "nothing");
    expect(passes, SAMPLE.slice(0, length)).toEqual([]);
  }
});

test("a large config that lacks three braces is mended in a small heap", async () => {
  const provider = (at) => [`p${at}`, { models: [{ id: "m", cost: { input: 1, output: 2 }, input: ["text"] }] }];
  const data = { providers: Object.fromEntries(Array.from({ length: 400 }, (_, at) => provider(at))), port: 1 };
  let seen = 0;
  const input = JSON.stringify(data, null, 2).replace(/\n {4}\},/g, (closer) => (++seen % 100 ? closer : ""));
  const script = `
    import { punctuate } from ${JSON.stringify(new URL("punctuate.ts", import.meta.url))};
    console.log(JSON.stringify(punctuate(fs.readFileSync(0, "utf8")).readings.map(({ data }) => data)));`;
  const args = ["--max-old-space-size=96", "--input-type=module", "-e", script];
  expect(JSON.parse((await execa(process.execPath, args, { input })).stdout)).toEqual([data]);
});

test("any number of commas is mended, but no bracket beside thousands of them, or at a depth of thousands", () => {
  const members = Array.from({ length: 2000 }, (_, at) => `  a${at}: 1\n`).join("");
  expect(Object.keys(punctuate(`{\n${members}}`).readings[0].data)).toHaveLength(2000);
  expect(textsOf(`{a: {b: 1${",".repeat(2000)}}`)).toEqual([]);
  expect(textsOf("[".repeat(20_000))).toEqual([]);
});
