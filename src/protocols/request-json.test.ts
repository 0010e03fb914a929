import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isObject, parseJson } from "./json.ts";
import { parseRequest } from "./request-json.ts";

const long = { role: "system", content: 'a "long" \\ prompt, 很长 {[: '.repeat(200) };
const parse = (json) => parseRequest(Buffer.from(JSON.stringify(json)));

test("parses only what is new in a conversation", () => {
  const first = parse({ messages: [long, { content: "one" }], tools: [{ name: "read" }], n: 1 });
  const next = { messages: [long, { content: "One" }, { content: "two" }], tools: [{ name: "read" }], n: 12 };
  const second = parse(next);
  expect(second).toEqual(next);
  expect(second.messages[0]).toBe(first.messages[0]);
  expect(second.tools[0]).toBe(first.tools[0]);
});

test("agrees with JSON.parse on a request that differs from the last by a few characters, valid or not", () => {
  const fields = fc.dictionary(fc.constantFrom("a", "b", "__proto__", '"'), fc.jsonValue({ maxDepth: 2 }));
  const edit = fc.tuple(fc.integer({ min: -120, max: 16 }), fc.nat(2), fc.constantFrom("", ...'"\\,:[]{}1 \n\f你'));
  const property = fc.property(fields, fc.nat(1), fc.array(edit, { maxLength: 2 }), (more, indent, edits) => {
    let text = JSON.stringify({ messages: [long, 1, "x"], ...more }, null, indent);
    // Twice, so that the shortcut has just worked.
    for (const _ of [1, 2]) parseRequest(Buffer.from(text));
    for (const [at, length, added] of edits) text = text.slice(0, at) + added + text.slice(at).slice(length);
    const expected = parseJson(text);
    expect(JSON.stringify(parseRequest(Buffer.from(text)))).toBe(
      JSON.stringify(isObject(expected) ? expected : undefined),
    );
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});

test("takes the shortcut up again after many unrelated requests", () => {
  for (let id = 0; id < 50; id++) parse({ messages: [{ ...long, id }] });
  const [first, second] = Array.from({ length: 36 }, () => parse({ messages: [long] })).slice(-2);
  expect(second.messages[0]).toBe(first.messages[0]);
});
