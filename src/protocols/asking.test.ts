import { describe, expect, test } from "vitest";
import { READ_TOOL } from "../drill/ask.ts";
import { WIRES } from "../drill/wire/wires.ts";
import { credentialHeaders, pathOf, questionRequest, withFollowUp } from "./asking.ts";
import { PROTOCOLS } from "./protocols.ts";
import { readRequest } from "./request.ts";

const [chat, responses, messages, ollama] = PROTOCOLS;
const CALL = { id: "a", name: "read", argumentsText: '{"path":"b"}' };
const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });

describe.for(PROTOCOLS)("$name", (protocol) => {
  const wire = WIRES[protocol.name];
  const body = wire.withExchange(wire.request("Go", [READ_TOOL]), CALL, "Text");

  test.for([
    [undefined, "(no reply)", /^Fix it\.$/],
    [{ text: " \n", calls: [] }, "(no reply)", /^Fix it\.$/],
    [{ text: "Wrong.", calls: [] }, "Wrong.", /^Fix it\.$/],
    [{ text: "", calls: [CALL] }, "I will use a tool.", /"read" was not run.*{"path":"b"}\n\nFix it\.$/s],
  ])("a follow-up to %j adds a turn for each side, and changes nothing before", ([said, answered, asked]) => {
    const before = structuredClone(body);
    const next = withFollowUp(protocol, body, { said, ask: "Fix it." });
    const added = [assistant(answered), user(expect.stringMatching(asked))];
    expect(protocol.messagesOf(next)).toMatchObject([...protocol.messagesOf(before), ...added]);
    expect([body, next.tools]).toEqual([before, before.tools]);
  });

  test("a question is streamed, and takes none of the client's task", () => {
    const like = { ...body, model: "m", system: "Secret", response_format: {}, max_tokens: 5, stop: ["\n"] };
    const question = questionRequest(protocol, "m", "Sum?", like);
    const request = readRequest(protocol, question);
    expect(request).toMatchObject({ model: "m", streamed: true, tools: [], hasStopSequences: false });
    expect(request.recentHistory()).toEqual([{ type: "user", text: "Sum?" }]);
    expect(JSON.stringify(question)).not.toMatch(/Secret|response_format|"max_tokens":5/);
  });

  test("the offered tools are read", () => {
    expect(readRequest(protocol, body).tools).toEqual([{ name: "read", parameters: READ_TOOL.parameters }]);
  });
});

describe("a follow-up", () => {
  const followUp = { said: { text: '"a": 1}', calls: [] }, ask: "Fix it." };

  test("ends with the prefill again", () => {
    const prefill = { ...assistant("{"), prefix: true };
    expect(withFollowUp(chat, { messages: [user("Go"), prefill] }, followUp).messages).toEqual([
      user("Go"),
      assistant('{"a": 1}'),
      user("Fix it."),
      prefill,
    ]);
  });

  test("turns a string input into items, and keeps the previous response", () => {
    expect(withFollowUp(responses, { input: "Go", previous_response_id: "r" }, followUp)).toMatchObject({
      previous_response_id: "r",
      input: [user("Go"), assistant('"a": 1}'), user("Fix it.")],
    });
  });

  test("adds only what a stored conversation lacks", () => {
    const said = { text: "", calls: [CALL] };
    const { input } = withFollowUp(responses, { input: "Go", conversation: "c" }, { said, ask: "Fix it." });
    expect(input).toMatchObject([{ type: "function_call_output", call_id: "a" }, user("Fix it.")]);
  });

  test.for([
    [{ model: "deepseek-v4-pro" }, ""],
    [{ model: "kimi-k2.5", thinking: { type: "enabled" } }, ""],
    [{ messages: [{ ...assistant("Hi"), reasoning_content: "Hmm" }, user("Go")] }, ""],
    [{ model: "moonshotai/kimi-k2-instruct" }, undefined],
  ])("to %j has the reasoning field only where it is wanted", ([body, reasoning]) => {
    expect(withFollowUp(chat, body, followUp).messages.at(-2).reasoning_content).toBe(reasoning);
  });
});

test("a question keeps a model's own settings for that model alone", () => {
  const like = { model: "m", store: false, max_tokens: 64_000, options: { num_ctx: 32_768, num_gpu: 9, seed: 1 } };
  expect(questionRequest(chat, "m", "?", like)).toMatchObject({ store: false, max_tokens: 64_000 });
  expect(questionRequest(messages, "small", "?", like).max_tokens).toBe(4096);
  expect(questionRequest(ollama, "m", "?", like).options).toEqual({ num_ctx: 32_768, num_gpu: 9 });
  expect(questionRequest(ollama, "small", "?", like).options).toEqual({ num_ctx: 32_768 });
});

test.for([
  [chat, "", "/v1/chat/completions"],
  [chat, "/api/paas/v4/", "/api/paas/v4/chat/completions"],
  [chat, "/v1beta/openai", "/v1beta/openai/chat/completions"],
  [chat, "/deployments/d/chat/completions?api-version=1", "/deployments/d/chat/completions?api-version=1"],
  [responses, "/v1", "/v1/responses"],
  [messages, "/anthropic", "/anthropic/v1/messages"],
  [ollama, "/v1", "/api/chat"],
])("the path for %$", ([protocol, base, path]) => {
  expect(pathOf(protocol, new URL(`https://host.test${base}`))).toBe(path);
});

test("credentials go where the protocol wants them, and none is invented", () => {
  expect(
    [chat, messages].flatMap((protocol) => ["k", undefined].map((key) => credentialHeaders(protocol, key))),
  ).toEqual([
    { authorization: "Bearer k" },
    {},
    { "x-api-key": "k", "anthropic-version": "2023-06-01" },
    { "anthropic-version": "2023-06-01" },
  ]);
});

test("the system text is read from wherever it stands", () => {
  const body = { instructions: "One", input: [{ role: "developer", content: [{ text: "Two" }] }, user("No")] };
  expect(readRequest(responses, body).systemText()).toBe("One\n\nTwo");
  expect(readRequest(messages, { system: [{ text: "One" }] }).systemText()).toBe("One");
});
