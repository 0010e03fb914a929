import { expect, test } from "vitest";
import { restoreExtras } from "./extras.ts";

const OPENAI = { vendor: "openai", hostedSearch: true, compactAt: {} };
const OPENROUTER = { vendor: "openrouter", preferences: {} };

function restore(extras, json, path = "/v1/responses") {
  const request = { headers: {}, body: Buffer.from(JSON.stringify(json)) };
  const restored = restoreExtras(request, { route: { extras }, path, json });
  return restored === request ? "untouched" : JSON.parse(restored.body);
}

test("a request with nothing to restore keeps its bytes", () => {
  const json = { model: "anthropic/claude", reasoning: { effort: "high" }, messages: [{ role: "user" }] };
  expect([restore(undefined, json), restore(OPENROUTER, json)]).toEqual(["untouched", "untouched"]);
});

test("hosted search replaces OpenClaw's own, and raises the lowest effort", () => {
  const json = { tools: [{ name: "web_search" }, { name: "read" }], reasoning: { effort: "minimal" } };
  expect(restore(OPENAI, json)).toEqual({
    tools: [{ name: "read" }, { type: "web_search" }],
    reasoning: { effort: "low" },
  });
  expect(restore({ ...OPENAI, hostedSearch: false }, json)).toEqual(json);
});

test("hosted search is not granted to a run that may not search", () => {
  const json = {
    tools: [{ name: "tool_search" }],
    instructions: "Notes:\n- web_search is handy",
    input: "\n- web_search (core): x",
  };
  expect(restore(OPENAI, json)).toEqual(json);
});

test("Claude on OpenRouter loses a trailing answer only while it thinks", () => {
  const json = { model: "anthropic/claude", messages: [{ role: "user" }, { role: "assistant" }] };
  expect(restore(OPENROUTER, { ...json, reasoning: { effort: "low" } }).messages).toEqual([{ role: "user" }]);
  expect(restore(OPENROUTER, { ...json, reasoning: { effort: "none" } })).toBe("untouched");
});

test("DeepSeek V4 on OpenRouter gets the reasoning field on earlier answers", () => {
  const json = { model: "deepseek/deepseek-v4-pro", messages: [{ role: "assistant" }, { role: "user" }] };
  expect(restore(OPENROUTER, json).messages).toEqual([{ role: "assistant", reasoning_content: "" }, { role: "user" }]);
});

test("a side call to OpenAI is not stored, and does not think", () => {
  const json = { model: "gpt-5.6-luna", tools: [], store: true };
  const extras = { ...OPENAI, compactAt: { "gpt-5.6-luna": 1000 } };
  expect(restore(extras, json)).toEqual({ ...json, store: false, reasoning: { effort: "none" } });
  expect(restore(extras, { model: "gpt-5.4-pro" })).toEqual({ model: "gpt-5.4-pro" });
});
