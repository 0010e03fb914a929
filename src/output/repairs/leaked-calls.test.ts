import { expect, test } from "vitest";
import { CALL, DIALECTS, JSON_CALL, PLAIN_TEXT, SHOWN_MARKUP, TOOLS } from "../../../test/support/leaked-calls.ts";
import { repairReply } from "./repair-reply.ts";

const BERN = { id: "", name: "forecast", argumentsText: '{"city":"Bern","days":2}' };

const repair = (text, limited = false) => repairReply({ text, calls: [] }, TOOLS, { limited });

function read(text) {
  const result = repair(text);
  if (result.outcome !== "repaired") return result;
  return [result.reply.text, ...result.reply.calls.map((call) => [call.name, JSON.parse(call.argumentsText)])];
}

test.for(Object.entries(DIALECTS))("%s is read alone, amid prose and twice", ([, markup]) => {
  const call = ["forecast", { city: "Bern", days: 2 }];
  expect(read(markup)).toEqual(["", call]);
  expect(read(`Let me check.\n\n${markup}\n`)).toEqual(["Let me check.", call]);
  expect(read(`我来查一下。${markup}`)).toEqual(["我来查一下。", call]);
  if (markup === DIALECTS["Llama, nested and open"]) return;
  expect(read(`I'll look.\n${markup}\nBack soon.`)).toEqual(["I'll look.\n\nBack soon.", call]);
  expect(read(`${markup}\n${markup}`)).toEqual(["", call, call]);
});

test.for(Object.entries(DIALECTS))("%s never runs with a part of its arguments", ([, markup]) => {
  for (let length = 1; length < markup.length; length++) {
    const result = repair(markup.slice(0, length));
    if (result.outcome === "repaired") {
      expect(result.reply.calls.map((call) => JSON.parse(call.argumentsText))).toEqual([{ city: "Bern", days: 2 }]);
    }
  }
  expect(repair(markup.slice(0, markup.indexOf("Bern") + 2))).toMatchObject({ outcome: "reask", mayPass: false });
});

test.for([...PLAIN_TEXT, ...SHOWN_MARKUP])("%j stays text", (text) => {
  expect(repair(text)).toEqual({ outcome: "sound" });
});

test.for([
  "It looks like the file is missing, let me check:",
  "Let me read example.txt.",
  "I'll search for an example.",
  "The file has the wrong format.",
  "Run `ls` first. It`s quick.",
  "```sh\nls\n```",
  "```\n```",
  "好的~~~",
  "> Is it raining?\n",
  "Je regarde :",
  "I would like to see what it contains:",
])("a call after %j is a call", (prose) => {
  expect(repair(`${prose}\n${CALL}`)).toMatchObject({ reply: { text: prose.trimEnd(), calls: [BERN] } });
});

test.for([
  ["<tool_call>list_jobs</tool_call>", [["list_jobs", {}]]],
  ['<tool_call>{"name": "list_jobs"}</tool_call>', [["list_jobs", {}]]],
  ['<function_calls><invoke name="list_jobs"/></function_calls>', [["list_jobs", {}]]],
  ['<response>\n{"name": "list_jobs", "arguments": {}}\n</response>', [["list_jobs", {}]]],
  ["<exec>\n<command>ls</command>\n</exec>", [["exec", { command: "ls" }]]],
  ["<function=list_jobs>\n</function>", [["list_jobs", {}]]],
  [
    '[list_jobs(), exec(command="ls")]',
    [
      ["list_jobs", {}],
      ["exec", { command: "ls" }],
    ],
  ],
])("%j", ([text, calls]) => {
  expect(read(text)).toEqual(["", ...calls]);
});

test.for([
  "007",
  "true",
  '{"a": 1}',
  "  indented\n\nlast\n",
  "a &amp; b",
  "<a></function></a>",
  "```\n</parameter> x\n```",
])("the string parameter %j is kept as it stands", (content) => {
  const xml = `<function=write>\n<parameter=content>\n${content}\n</parameter>\n<parameter=path>\n1\n</parameter>\n</function>`;
  expect(read(xml)).toEqual(["", ["write", { path: "1", content }]]);
});

test("markup inside a call's string is not another call", () => {
  const args = { path: "a.md", content: CALL };
  expect(read(`<tool_call>${JSON.stringify({ name: "write", arguments: args })}</tool_call>`)).toEqual([
    "",
    ["write", args],
  ]);
});

test.for([
  ["<tool_call></tool_call>", "nothing between"],
  ["One moment.\n<｜DSML｜function_calls", "ends before"],
  ['```json\n{"name": "forecast", "arguments": {"city": "Be', "ends before"],
  ["<tool_call>exec<arg_key>command</arg_key><arg_value><arg_value>ls</arg_value></tool_call>", "broken"],
  ["One moment.\n<tool_call>\n", "ends before"],
  ['<tool_call>{"name": "forecast", "arguments": {"city": "Bern"</tool_call>', "ends before"],
  ['<tool_call>{"name": "list_jobs"', "ends before"],
  ['<tool_call>{"name": "exec", "arguments": {"command": "echo "hi""}}</tool_call>', "broken"],
  ['<tool_call>{"name": "forecast", "arguments": {"city": "Bern"}}, "days": 2}}</tool_call>', "broken"],
  [`<function=write><parameter=path>a</parameter><parameter=content>${DIALECTS.Seed}</parameter></function>`, "call"],
  ['<|channel|>commentary<|message|>{"city": "Bern"}<|end|>', "no clear tool name"],
  ['<tool_call>{"name": "rm", "arguments": {}}</tool_call>', 'no tool "rm". The tools are: forecast,'],
  [`${CALL}<tool_call>{"name": "rm", "arguments": {}}</tool_call>`, 'no tool "rm"'],
  ['<tool_call>{"name": "list_jobs"}\n{"all": true}</tool_call>', "no clear tool name"],
  ["<tool_call>\nthe weather, please\n</tool_call>", "broken"],
  ["<tool_call>forecast</tool_call>", '"city" is required'],
  [`${CALL}\n<tool_response>Sunny</tool_response>`, "no tool gave"],
])("%j is asked for again", ([text, why]) => {
  const hint = expect.stringContaining(why);
  expect(repair(text)).toEqual({ outcome: "reask", fault: "tool_call_as_text", hint, mayPass: false });
});

test.for([`Bern it is.\n${JSON_CALL}`, `Voici le message :\n${CALL}\nRien de plus.`])(
  "%j is too unclear to run",
  (text) => {
    expect(repair(text)).toMatchObject({ outcome: "reask", mayPass: true });
  },
);

test("missing outer brackets are supplied only at a normal stop", () => {
  expect(repair(`[${JSON_CALL}`)).toMatchObject({ reply: { calls: [BERN] } });
  expect(repair(`[${JSON_CALL}`, true)).toMatchObject({
    outcome: "reask",
    hint: expect.stringContaining("ends before"),
  });
});

const FENCED = `\`\`\`json\n${JSON_CALL}\n\`\`\``;

test("a reply that is nothing but fences around calls makes them", () => {
  expect(repair(`\n${FENCED}\n\n${FENCED.replace("json", "")}\n`).reply).toEqual({ text: "", calls: [BERN, BERN] });
});

test("where data was asked for, only marks make a call", () => {
  const outcomeOf = (text) => repairReply({ text, calls: [] }, TOOLS, { wantsData: true }).outcome;
  expect([FENCED, JSON_CALL, CALL].map(outcomeOf)).toEqual(["sound", "sound", "repaired"]);
});

test("with no tools offered nothing is a call", () => {
  expect(repairReply({ text: CALL, calls: [] }, [], { limited: false })).toEqual({ outcome: "sound" });
});

test("markup beside a real call adds none, and goes only if it repeats that call", () => {
  const beside = (call) => repairReply({ text: `Checking.\n${CALL}`, calls: [call] }, TOOLS, { limited: false });
  const real = { ...BERN, id: "a" };
  expect(beside(real)).toEqual({
    outcome: "repaired",
    kinds: ["tool_text"],
    reply: { text: "Checking.", calls: [real] },
  });
  expect(beside({ id: "a", name: "list_jobs", argumentsText: "" })).toEqual({ outcome: "sound" });
});
