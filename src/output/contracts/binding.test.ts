import { homedir } from "node:os";
import { describe, expect, it } from "vitest";
import { contractOf } from "../../../test/support/contracts.ts";
import { contractsFor, outputsIn } from "./binding.ts";

const chosenBy = (when, argument?) => contractOf({ when, argument, validations: [{ field: "a" }] });
const task = {
  agent: "main",
  job: { id: "7f3a", name: "Daily report" },
  model: "ollama/qwen/qwq:32b",
  toolNames: ["write"],
};
const calling = (name, given) => ({
  text: "",
  calls: [{ id: "1", name, argumentsText: typeof given === "string" ? given : JSON.stringify(given) }],
});

it.for([
  [undefined, false],
  [{ agent: ["ops", "ma*"] }, true],
  [{ agent: "mai" }, false],
  [{ job: "7f3a" }, true],
  [{ job: "daily *" }, true],
  [{ model: "ollama/*" }, true],
  [{ model: "qwen/qwq:32b" }, true],
  [{ model: "qwq*" }, true],
  [{ model: "vllm/qwen/qwq:32b" }, false],
  [{ tool: "write" }, true],
  [{ tool: "message" }, false],
  [{ agent: "main", job: "other" }, false],
])("when %j is %s", ([when, applies]) => {
  expect(contractsFor([chosenBy(when)], task)).toHaveLength(Number(applies));
});

it("chooses no job's contract for a chat, and a hidden tool's behind tool_call", () => {
  expect(contractsFor([chosenBy({ job: "*" })], { model: "a/b", toolNames: [] })).toEqual([]);
  expect(contractsFor([chosenBy({ tool: "message" })], { model: "a/b", toolNames: ["tool_call"] })).toHaveLength(1);
});

describe("the output", () => {
  const report = chosenBy({ tool: "write", arguments: { path: ["reports/*.md", "~/x.md"] } }, "content");
  const textsIn = (contract, reply) => outputsIn(contract, reply).map(({ text }) => text);

  it("is an answer only without tool calls", () => {
    expect(textsIn(chosenBy({ model: "*" }), { text: "A: 1", calls: [] })).toEqual(["A: 1"]);
    expect(textsIn(chosenBy({ model: "*" }), calling("write", {}))).toEqual([]);
    expect(textsIn(report, { text: "A: 1", calls: [] })).toEqual([]);
  });

  it.for([
    ["write", { path: "reports/a.md", content: "A" }, ["A"]],
    ["write", { file_path: "/ws/notes/../reports/a.md", content: "A" }, ["A"]],
    ["write", { path: `${homedir()}/x.md`, content: "A" }, ["A"]],
    ["write", { path: "reports/a.md" }, [""]],
    ["write", { path: "old-reports/a.md", content: "A" }, []],
    ["write", '{"path": "reports/a.md", "content": "A', ['{"path": "reports/a.md", "content": "A']],
    ["edit", { path: "reports/a.md", content: "A" }, []],
    ["tool_call", { id: "openclaw:core:write", args: { path: "reports/a.md", content: "A" } }, ["A"]],
    ["tool_call", { id: "write", path: "reports/a.md", content: "A" }, ["A"]],
    ["tool_call", { id: "edit", args: { path: "reports/a.md", content: "A" } }, []],
  ])("of %s %j is %j", ([name, given, texts]) => {
    expect(textsIn(report, calling(name, given))).toEqual(texts);
  });

  it("is replaced with the other arguments as they were", () => {
    const reply = calling("write", '{"id": 12345678901234567890, "content":"A", "path":"reports/a.md"}');
    expect(outputsIn(report, reply)[0].replacedBy('"B"\n')).toEqual(
      calling("write", '{"id": 12345678901234567890, "content":"\\"B\\"\\n", "path":"reports/a.md"}'),
    );
    const [wrapped] = outputsIn(chosenBy({ tool: "pay" }), calling("tool_call", '{"id":"pay","args":{"a":1, "a":2}}'));
    expect(wrapped.text).toBe('{"a":1, "a":2}');
    expect(wrapped.replacedBy('{"a":3}')).toEqual(calling("tool_call", '{"id":"pay","args":{"a":3}}'));
  });
});
