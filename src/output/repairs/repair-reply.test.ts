import * as fc from "fast-check";
import { expect, test } from "vitest";
import { TOOLS } from "../../../test/support/leaked-calls.ts";
import { repairReply } from "./repair-reply.ts";

const repair = (call, tools = TOOLS, forOpenClaw = true) =>
  repairReply({ text: "", calls: [{ id: "c1", name: "forecast", argumentsText: "{}", ...call }] }, tools, {
    limited: false,
    forOpenClaw,
  });

/** Calls a tool whose one parameter `x` has the schema. */
const withX = (schema, json, root = {}) =>
  repair({ name: "t", argumentsText: `{"x":${json}}` }, [
    { name: "t", parameters: { type: "object", properties: { x: schema }, ...root } },
  ]);

const integer = { type: "integer" };
const string = { type: "string" };
const strings = { type: "array", items: string };

test.for([
  " list_jobs\n",
  "functions.list_jobs:0",
  "functions_list_jobs",
  "functions_list_jobs_12",
  "default_api:list_jobs",
  "list_jobs<|channel|>commentary",
  "list_jobscommentary",
  "list_jobs</arg_value>",
  "<tool_call>list_jobs",
  "<function=list_jobs>",
  'list_jobs" string="true',
  "[TOOL_CALLS]list_jobs",
  "list_jobs()",
  "list_jobslist_jobs",
  "ListJobs",
  "list\\_jobs",
  "list jobs",
])("the name %j is repaired", (name) => {
  const calls = [{ id: "c1", name: "list_jobs", argumentsText: "{}" }];
  expect(repair({ name })).toEqual({ outcome: "repaired", kinds: ["tool_name"], reply: { text: "", calls } });
});

test.for([
  { name: 'forecast(city="Bern")' },
  { name: 'forecast(city="Bern")', argumentsText: '{"city": "Bern"}' },
  { name: "forecast<arg_key>city</arg_key><arg_value>Bern</arg_value>" },
  { name: "", id: "functions.forecast:0", argumentsText: '{"city":"Bern"}' },
])("%j has one reading", (call) => {
  expect(repair(call)).toMatchObject({ reply: { calls: [{ name: "forecast", argumentsText: '{"city":"Bern"}' }] } });
});

test.for(["list_job", "writeexec", "write exec", "mail__write", ""])("no tool is guessed for %j", (name) => {
  expect(repair({ name }, TOOLS, false)).toMatchObject({
    outcome: "reask",
    hint: expect.stringContaining("list_jobs, write"),
  });
});

test("a name that could be either of two tools is neither", () => {
  const tools = ["get_id", "get-id"].map((name) => ({ name, parameters: {} }));
  expect(repair({ name: "GetId" }, tools, false).outcome).toBe("reask");
});

test("calls that OpenClaw runs by its own lights are left to it", () => {
  const edit = { name: "edit", parameters: { required: ["edits"], properties: { edits: { type: "array" } } } };
  const tools = [...TOOLS, edit, { name: "tool_search", parameters: {} }];
  for (const result of [
    repair({ name: "bash", argumentsText: '{"command": "ls"}' }),
    repair({ name: "shell.exec", argumentsText: '{"command": "ls"}' }),
    repair({ name: "list_job" }),
    repair({ name: "calendar__list" }, tools, false),
    repair({ name: "edit", argumentsText: '{"oldText": "a", "newText": "b"}' }, tools),
    repair({ name: "write", argumentsText: '{"file_path": "a", "content": ""}' }),
    repair({ argumentsText: '{"city": "Bern", "days": null, "unit": "C"}' }),
  ]) {
    expect(result).toEqual({ outcome: "sound" });
  }
});

test.for([
  [{ name: "bash", argumentsText: '{"command": "ls"}' }, "reask"],
  [{ argumentsText: '{"town": "Bern"}' }, "reask"],
  [{ argumentsText: '{"city": "Bern", "days": 1.5}' }, "reask"],
  [{ argumentsText: '{"city": "Bern", "days": null, "unit": "C"}' }, "sound"],
])("for another client, %j is %s", ([call, outcome]) => {
  expect(repair(call, TOOLS, false).outcome).toBe(outcome);
});

test.for([
  JSON.stringify('{"city": "Bern"}'),
  JSON.stringify(JSON.stringify('{"city": "Bern"}')),
  "{'city': 'Bern',}",
  '{\\"city\\": \\"Bern\\"}',
  '{"city": "Bern"}<|call|>commentary',
  "{city: “Bern”} ",
  '{"city": \\n"Bern" // the capital\n}',
  '{"city": "Bern"}{"city":"Bern"}',
  '{}{"city": "Bern"}',
  '{"city": "Bern"}""',
  '{"city": "Bern"}}',
  '{{"city": "Bern"}}',
  '{"city": "Bern"}\n</tool_call>',
  '```json\n{"city": "Bern"}\n```',
  '[{"city": "Bern"}]',
  '{"properties": {"city": "Bern"}}',
  '{"forecast": {"city": "Bern"}}',
  '{"arguments": {"city": "Bern"}}',
  '{"name": "forecast", "arguments": "{\\"city\\": \\"Bern\\"}"}',
])("the arguments %s are repaired", (argumentsText) => {
  expect(repair({ argumentsText })).toMatchObject({
    reply: { calls: [{ id: "c1", argumentsText: '{"city":"Bern"}' }] },
  });
});

test.for([
  ["{", "end before", false],
  ['{"city": "Be', "end before", false],
  ['{"city": "Bern"', "end before", false],
  ['{"city": "Bern", "x": {"y": 1}', "end before", false],
  ['"{\\"city\\": \\"Be"', "end before", false],
  ['{"city": "Bern"}{"city": "Ba', "end before", false],
  ['{"city<arg_key": "days</arg_key><arg_value>2"}', "markup", false],
  ['{"city": "Bern</parameter>\\n<parameter=days>2"}', "markup", false],
  ['{"city": "Bern"}{"city": "Baden"}', "several", true],
  ['{"city": "Bern"}, "days": 2}', "go on", true],
  ["{'city': 'Bern', 'city': 'Baden'}", "not valid", true],
  ['{"city": "the "old" town"}', "not valid", true],
  ['{"city": "C:\\Users\\new"}', "not valid", true],
  ['"Bern"', "one JSON object", true],
  ["", '"city" is required', true],
  ['{"city": "Bern", "days": "a few"}', '"days" must be of type integer, not string', true],
])("the arguments %s are asked for again", ([argumentsText, why, mayPass]) => {
  const hint = expect.stringContaining(why);
  expect(repair({ argumentsText })).toEqual({ outcome: "reask", fault: "bad_tool_arguments", hint, mayPass });
});

test.for([
  [integer, '"12345678901234567891"', "12345678901234567891"],
  [{ items: integer }, '["1", 12345678901234567891]', "[1,12345678901234567891]"],
  [string, "1.10", '"1.10"'],
  [{ type: "BOOLEAN" }, '"False"', "false"],
  [{ type: ["integer", "null"] }, '"null"', "null"],
  [{ anyOf: [strings, { type: "null" }] }, `"['a', 'b']"`, '["a","b"]'],
  [strings, '{"0": "a", "1": "b"}', '["a","b"]'],
  [strings, '{"item": ["a", "b"]}', '["a","b"]'],
  [{ type: "array", items: { properties: { item: string } } }, '{"item": "a"}', '[{"item":"a"}]'],
  [string, JSON.stringify('<|"|>a<|"|>'), '"a"'],
  [strings, '"a.txt"', '["a.txt"]'],
  [{ enum: ["celsius", "kelvin"] }, '"Celsius"', '"celsius"'],
  [{ enum: [1, 2] }, '"2"', "2"],
  [{ type: "object", additionalProperties: { $ref: "#/$defs/n" } }, '"{\\"__proto__\\": \\"1\\"}"', '{"__proto__":1}'],
  [{}, '{"a": 1 "b": 2}', '{"a":1,"b":2}'],
  [{}, "[True, None]", "[true,null]"],
  [string, '"a\nb\tc"', '"a\\nb\\tc"'],
  [string, '"\\d+"', '"\\\\d+"'],
])("under %j, %s becomes %s", ([schema, json, repaired]) => {
  expect(withX(schema, json, { $defs: { n: integer } }).reply.calls[0].argumentsText).toBe(`{"x":${repaired}}`);
});

test.for([
  [string, '"[1, 2]"'],
  [string, '"grep </arg_value>"'],
  [integer, " 12345678901234567891 "],
  [{ anyOf: [integer, string] }, '"3"'],
  [{ anyOf: [string, strings] }, "3"],
  [{ type: "integer", nullable: true }, "null"],
  [{ type: "int" }, '"3"'],
  [integer, '"007"'],
  [strings, '"a, b"'],
  [{ type: "string", pattern: "^(a+)+$" }, `"${"a".repeat(99)}!"`],
  [{ $ref: "#/properties/x" }, "1"],
  [{ anyOf: Array(9).fill({ $ref: "#/properties/x" }) }, "1"],
])("under %j, %s is left as it is", ([schema, json]) => {
  expect(withX(schema, json)).toEqual({ outcome: "sound" });
});

test("a hint gives the path and the choices", () => {
  expect(withX({ items: { properties: { unit: { enum: ["C", "K"] } } } }, '[{"unit": "F"}]').hint).toBe(
    'The arguments of t do not fit its schema: "x[0].unit" must be one of ["C","K"].',
  );
});

function schemaOf(value) {
  if (Array.isArray(value)) return { type: "array", items: { anyOf: [integer, ...value.map(schemaOf)] } };
  if (value === null || typeof value !== "object") return { type: value === null ? "null" : typeof value };
  const properties = Object.fromEntries(Object.entries(value).map(([key, member]) => [key, schemaOf(member)]));
  return { type: "object", properties, required: Object.keys(value) };
}

test("arguments that fit are sound", () => {
  const fits = fc.property(
    fc.jsonValue(),
    (value) => withX(schemaOf(value), JSON.stringify(value)).outcome === "sound",
  );
  return fc.assert(fits, { seed: 5, numRuns: 300 });
});

test("no schema makes it throw", () => {
  const key = fc.constantFrom(
    "type",
    "enum",
    "const",
    "anyOf",
    "allOf",
    "items",
    "properties",
    "required",
    "$ref",
    "x",
  );
  const schema = fc.anything({ key, values: [fc.constantFrom("array", "object", "string", "#", null, 1, true)] });
  return fc.assert(
    fc.property(schema, fc.json(), (odd, json) => void withX(odd, json)),
    { seed: 5, numRuns: 300 },
  );
});
