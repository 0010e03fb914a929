import * as fc from "fast-check";
import JSON5 from "json5";
import { expect, test } from "vitest";
import { loadDocument } from "./document.ts";
import { applySettings, undoEdits } from "./edit.ts";
import { valueAt } from "./path.ts";

const ROOT = "/config/openclaw.json";
const open = (text, others = {}) => loadDocument(ROOT, new Map(Object.entries({ [ROOT]: text, ...others })));

const key = fc.constantFrom("a", "b", "c", "d-e");
const { tree } = fc.letrec((tie) => ({
  tree: fc.dictionary(key, fc.oneof({ maxDepth: 3 }, fc.constantFrom(1, "x // y", "😀", [], ["k"]), tie("tree"))),
}));
const gaps = fc.array(
  fc.constantFrom("", "", " ", "\n", "\n  ", "\n\n\t", " /* c, } */ ", " // 注释, }\n", "\n  // c\n  "),
  { minLength: 7, maxLength: 23 },
);

/** Writes the data with comments and white space at random between its tokens. */
function scatter(value, gap, trailingCommas) {
  if (typeof value !== "object") return JSON.stringify(value);
  const write = (child) => scatter(child, gap, trailingCommas);
  const members = Array.isArray(value)
    ? value.map((child) => gap() + write(child) + gap())
    : Object.entries(value).map(([name, child]) => `${gap()}"${name}"${gap()}:${gap()}${write(child)}${gap()}`);
  const inside = members.join(",") + (trailingCommas && members.length > 0 ? "," : "") + gap();
  return Array.isArray(value) ? `[${inside}]` : `{${inside}}`;
}

const file = fc.tuple(tree, gaps, fc.boolean(), fc.boolean()).map(([data, cycle, commas, windows]) => {
  let used = 0;
  const text = scatter(data, () => cycle[used++ % cycle.length], commas);
  return windows ? `\uFEFF${text.replaceAll("\n", "\r\n")}` : text;
});
const path = fc.array(key, { minLength: 1, maxLength: 3 });
const leadsThroughObjects = (data, steps) =>
  steps.every((_, index) => [undefined, "[object Object]"].includes(kindOf(valueAt(data, steps.slice(0, index)))));
const kindOf = (value) => value && Object.prototype.toString.call(value);

test("undoing edits gives back every byte, however the file is laid out", () => {
  return fc.assert(
    fc.property(file, fc.array(path, { maxLength: 3 }), (text, paths) => {
      let document = open(text);
      const edits = [];
      for (const steps of paths) {
        if (!leadsThroughObjects(document.data, steps)) continue;
        const isList = Array.isArray(valueAt(document.data, steps));
        const setting = isList ? { path: [...steps, { is: "new" }], value: "new" } : { path: steps, value: { n: [1] } };
        const applied = applySettings(document, [setting]);
        document = applied.document;
        edits.push(...applied.edits);
      }
      expect(undoEdits(document, edits).texts.get(ROOT)).toBe(text);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test("removing a key changes nothing else", () => {
  return fc.assert(
    fc.property(file, key, (text, name) => {
      const { [name]: _, ...rest } = JSON5.parse(text);
      expect(applySettings(open(text), [{ path: [name], value: undefined }]).document.data).toEqual(rest);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("strict JSON stays strict", () => {
  const { document } = applySettings(open('{"a": {}, "b": [], "c": 1}'), [
    { path: ["a", "x", "y"], value: 1 },
    { path: ["b", { is: "z" }], value: "z" },
    { path: ["c"], value: undefined },
  ]);
  expect(JSON.parse(document.texts.get(ROOT))).toEqual({ a: { x: { y: 1 } }, b: ["z"] });
});

test("new lines take the file's indent, line ends and way with keys", () => {
  const { document } = applySettings(open("{\r\n\ta: { // why\r\n\t\tb: 1\r\n\t}\r\n}"), [
    { path: ["a", "c"], value: { d: 2 } },
  ]);
  expect(document.texts.get(ROOT)).toBe(
    "{\r\n\ta: { // why\r\n\t\tc: {\r\n\t\t\td: 2\r\n\t\t},\r\n\t\tb: 1\r\n\t}\r\n}",
  );
});

test("an edit goes to the file whose value counts", () => {
  const document = open('{ m: { $include: ["one.json", "two.json"], over: 1 } }', {
    "/config/one.json": "{ over: 0, both: 0, p: { url: 0 } }",
    "/config/two.json": "{ both: 1 }",
  });
  const paths = [
    ["m", "over"],
    ["m", "both"],
    ["m", "p", "added"],
  ];
  const { edits } = applySettings(
    document,
    paths.map((path) => ({ path, value: 9 })),
  );
  expect(edits.map(({ file }) => file)).toEqual([ROOT, "/config/two.json", "/config/one.json"]);
});

test("a file that includes itself is refused", () => {
  expect(() => open('{ a: { $include: "b.json" } }', { "/config/b.json": '{ $include: "openclaw.json" }' })).toThrow(
    /includes itself/,
  );
});
