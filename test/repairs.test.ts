import { describe, expect, test } from "vitest";
import { READ_TOOL } from "../src/drill/ask.ts";
import { inOrder } from "../src/drill/provider.ts";
import { startRig } from "../src/drill/rig.ts";
import { WIRES } from "../src/drill/wire/wires.ts";
import { askWithSdk } from "./support/sdk-clients.ts";

const LEAK = '<tool_call>\n{"name": "read", "arguments": {"path": "笔记.txt"}}\n</tool_call>';
const READ = [expect.stringMatching(/^[a-zA-Z\d]{9}$/), "read", { path: "笔记.txt" }];
const QUICK = { retry: { schedule: ["10ms"] } };

/** Sends the first frames, and the rest only when the client has been shown `text`. */
function waitingFor(text, reply, frames) {
  const { promise, resolve } = Promise.withResolvers();
  async function script(exchange) {
    const { opening, content, closing } = exchange.frames(reply);
    await exchange.write([...opening, ...content.slice(0, -frames)]);
    await promise;
    exchange.response.end([...content.slice(-frames), ...closing].join(""));
  }
  return { script: inOrder(script), onText: (shown) => shown.startsWith(text) && resolve() };
}

describe.concurrent.for(Object.keys(WIRES))("through the relay, the SDK for %s", (protocol) => {
  test.for([
    ["live", true],
    ["whole", true],
    ["whole", false],
  ])("gets repaired replies from one request each (%s, streamed: %s)", async ([deliver, stream]) => {
    const replies = [
      { text: `Let me look.\n${LEAK}` },
      { text: "<think>Two and two.</think>\n\nFour." },
      { text: `<think>I need the file.\n${LEAK}` },
      { reasoning: `I need the file.\n${LEAK}` },
      { call: { name: "functions.read", argumentsText: JSON.stringify('{"path":"笔记.txt"}') } },
    ];
    await using rig = await startRig(inOrder(...replies), { deliver });
    const heard = [];
    for (const _ of replies) heard.push(await askWithSdk(protocol, rig.origin, { stream }));
    expect(heard.map(({ text, calls }) => [text, calls])).toEqual([
      [deliver === "live" ? "Let me look.\n" : "Let me look.", [READ]],
      ["Four.", []],
      ["", [READ]],
      ["", [READ]],
      ["", [[expect.any(String), ...READ.slice(1)]]],
    ]);
    const repairs = (await rig.events()).filter(({ action }) => action === "repair");
    expect(repairs.map(({ detail }) => detail.repairs[0])).toEqual([
      "tool_text",
      "reasoning_tags",
      "reasoning_tags",
      "tool_text",
      "tool_name",
    ]);
    expect(rig.provider.exchanges).toHaveLength(replies.length);
  });

  test("is shown the prose before a leaked call has come", async () => {
    const { script, onText } = waitingFor("Let me", { text: `Let me look at the file.${LEAK}` }, 10);
    await using rig = await startRig(script);
    expect(await askWithSdk(protocol, rig.origin, { onText })).toMatchObject({
      text: "Let me look at the file.",
      calls: [READ],
    });
  });

  test("is shown the answer after a think block as it comes", async () => {
    const { script, onText } = waitingFor("It", { text: "<think>Hmm.</think>\nIt is four, as it always was." }, 2);
    await using rig = await startRig(script);
    expect((await askWithSdk(protocol, rig.origin, { onText })).text).toBe("It is four, as it always was.");
  });

  test("gets only the answer from a model that has once closed a tag that it never opened", async () => {
    const reply = { text: "The user wants a sum, so I add.\n</think>\n\nFour." };
    const { script, onText } = waitingFor("The user", reply, 3);
    await using rig = await startRig((exchange, earlier) => (earlier === 0 ? script(exchange, 0) : reply));
    // Without the closer, the client could not tell what it had been shown from the answer.
    expect((await askWithSdk(protocol, rig.origin, { onText })).text).toBe(reply.text);
    expect((await askWithSdk(protocol, rig.origin)).text).toBe("Four.");
  });
});

describe.concurrent("a repair", () => {
  const chat = { protocol: "chat", model: "m" };

  test("does not hide a tool loop", async () => {
    await using rig = await startRig(inOrder({ text: LEAK }));
    const call = { name: "read", argumentsText: '{"path":"笔记.txt"}' };
    let body = WIRES.chat.request("Go", [READ_TOOL]);
    for (let round = 0; round < 6; round++) body = WIRES.chat.withExchange(body, call, "Error: no such file");
    expect(await rig.ask({ ...chat, body })).toMatchObject({ status: 400, text: expect.stringContaining("runaway") });
  });

  test.for([
    ["repairs are off", "chat", {}, { output: { repair: false } }],
    ["the request forbids calls", "chat", { tool_choice: "none" }, {}],
    ["the provider keeps the conversation", "responses", { previous_response_id: "resp_1" }, {}],
  ])("gives way to a second request where %s", async ([, protocol, body, settings]) => {
    await using rig = await startRig(inOrder({ text: LEAK }, { text: "Done." }), QUICK, settings);
    expect((await rig.ask({ protocol, model: "m", body })).text).toBe(rig.provider.exchanges[1].answered);
  });

  test("leaves reasoning tags alone when repairs are off", async () => {
    await using rig = await startRig(inOrder({ text: "<think>Hmm.</think>Four." }), {}, { output: { repair: false } });
    expect((await rig.ask(chat)).text).toBe(rig.provider.exchanges[0].answered);
  });

  test.for([
    ["a local server", "m", "Hmm."],
    ["a provider that may refuse it in the next request", "m:cloud", undefined],
  ])("puts reasoning in its own field, or not, for %s", async ([, model, reasoning]) => {
    await using rig = await startRig(inOrder({ text: "<think>Hmm.</think>Four." }));
    const { choices } = JSON.parse((await rig.ask({ ...chat, model, stream: false })).text);
    expect(choices[0].message).toEqual({ role: "assistant", content: "Four.", reasoning_content: reasoning });
  });
});
