import { expect, test } from "vitest";
import { findJson } from "./lenient-json.ts";

const JSON_TEXT = '{"tip": "``` and }", "n": [1]}';

test.for([
  ["\uFEFF ", "\n"],
  ["```json\n", "\n```"],
  ["Here:\r\n````JSON\r\n", "\r\n````\r\nSee [1]."],
  ["```json ", "```"],
  ["```\n", ""],
  ["结果是", "，请查收。"],
  ["```sh\ncurl -d '{\"a\": 1}'\n```\n", ""],
  ['Fill in {name}, as in {"a": 1} [2].\n', "\nDone."],
  ['In the form {"tip": ...}:\n', ""],
  ['```python\nx = {"a": b}\n```\n', ""],
  ["```python\n", "\n```"],
  ['<think>{"a": 1}\n</think>', ""],
  ["", `\n${JSON_TEXT}`],
])("JSON is found between %j and %j", ([before, after]) => {
  const start = before.length;
  expect(findJson(before + JSON_TEXT + after)).toEqual({
    value: JSON.parse(JSON_TEXT),
    start,
    end: start + JSON_TEXT.length,
  });
});

test.for([
  ["{'a': True, b: [1.0, 2,], /* c */}", { a: true, b: [1, 2] }],
  [JSON.stringify('{"a": 1}'), { a: 1 }],
  ["The list: [1, 2]", [1, 2]],
  ['They are ["a", "b"].', ["a", "b"]],
  ["```json\n[]\n```", []],
])("%j has one reading", ([text, value]) => {
  expect(findJson(text).value).toEqual(value);
});

test.for([
  ['{"a": {"b": 1}, "c": "cu', "ends before"],
  ['```json\n{"a": {"b": 1}\n```', "ends before"],
  ['[{"a": 1}, {"a": 2}', "ends before"],
  ["[1, 2", "ends before"],
  ['Here:\n{"a": oops,\n"b":\n{"c": 1}\n}', "line 2"],
  ['{"a": 1}, "b": 2}', "line 1"],
  ['{"a": 1}{"a": 2}', "more than one"],
  ['Either {"a": 1} or {"a": 2}.', "more than one"],
])("%j is a problem", ([text, why]) => {
  expect(findJson(text).problem.en).toContain(why);
});

test.for(["", "42", "Total: 5 [1, 2] says so.", "- [ ] task\n[1]\n[a](b)", "Dear {name},", "[Note] Total: 5"])(
  "%j holds no JSON",
  (text) => expect(findJson(text)).toBeUndefined(),
);
