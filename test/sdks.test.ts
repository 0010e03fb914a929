import Anthropic from "@anthropic-ai/sdk";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { READ_TOOL } from "../src/drill/ask.ts";
import { inOrder } from "../src/drill/provider.ts";
import { startRig } from "../src/drill/rig.ts";

const ANSWER = { text: "我来看看。 Reading it now.", call: { name: "read", argumentsText: '{"path":"笔记.txt"}' } };
const EXPECTED = { text: ANSWER.text, input: { path: "笔记.txt" } };
const messages = [{ role: "user", content: "Hello" }];
const functionTools = [{ type: "function", function: READ_TOOL }];
const openai = (origin) => new OpenAI({ baseURL: `${origin}/v1`, apiKey: "key" });

/** Each official client, with its own retries left on, read into the same result. */
const CLIENTS = {
  async "openai chat"(origin, stream) {
    const { completions } = openai(origin).chat;
    const body = { model: "m", messages, tools: functionTools };
    const [{ message }] = (await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body)))
      .choices;
    return { text: message.content, input: JSON.parse(message.tool_calls[0].function.arguments) };
  },
  async "openai responses"(origin, stream) {
    const { responses } = openai(origin);
    const body = { model: "m", input: "Hello", tools: [{ type: "function", ...READ_TOOL }] };
    const { output } = await (stream ? responses.stream(body).finalResponse() : responses.create(body));
    return { text: output[0].content[0].text, input: JSON.parse(output[1].arguments) };
  },
  async anthropic(origin, stream) {
    const api = new Anthropic({ baseURL: origin, apiKey: "key" }).messages;
    const body = {
      model: "m",
      max_tokens: 100,
      messages,
      tools: [{ name: "read", input_schema: READ_TOOL.parameters }],
    };
    const { content } = await (stream ? api.stream(body).finalMessage() : api.create(body));
    return { text: content[0].text, input: content[1].input };
  },
  async ollama(origin, stream) {
    const reply = await new Ollama({ host: origin }).chat({ model: "m", messages, tools: functionTools, stream });
    const parts = (stream ? await Array.fromAsync(reply) : [reply]).map(({ message }) => message);
    const [call] = parts.flatMap((part) => part.tool_calls ?? []);
    return { text: parts.map((part) => part.content).join(""), input: call.function.arguments };
  },
};

const schedule = ["10ms", "10ms", "10ms"];

describe.concurrent.for(Object.entries(CLIENTS))("%s", ([, client]) => {
  describe.for([true, false])("stream: %s", (stream) => {
    test.for(["live", "whole"])("gets its answer through three faults in %s delivery", async (deliver) => {
      await using rig = await startRig(inOrder("reset", "cut-in-call", "empty-reply", ANSWER), {
        deliver,
        retry: { schedule },
      });
      expect(await client(rig.origin, stream)).toEqual(EXPECTED);
      expect((await rig.events()).at(-1)).toMatchObject({ action: "answer", attempt: 4 });
    });

    test("is told the cause when the relay gives up, and does not multiply the attempts", async () => {
      await using rig = await startRig(inOrder("empty-reply"), { retry: { schedule } });
      await expect(client(rig.origin, stream)).rejects.toThrow(/gave up after 4 attempts: the model gave no answer/);
      expect(rig.provider.exchanges).toHaveLength(4);
    });
  });

  test.for(["eof-in-text", "cut-in-text", "error-in-text", "no-finish-reason"])(
    "throws on %s in live delivery",
    async (fault) => {
      await using rig = await startRig(inOrder(fault, ANSWER));
      await expect(client(rig.origin, true)).rejects.toThrow(/clawmend/);
    },
  );
});
