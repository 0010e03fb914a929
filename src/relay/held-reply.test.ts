import * as fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { readWithSdk } from "../../test/support/sdk-clients.ts";
import { READ_TOOL } from "../drill/ask.ts";
import { sse } from "../drill/wire/wire.ts";
import { WIRES } from "../drill/wire/wires.ts";
import { ReplyCheck } from "../output/reply-check.ts";
import { PROTOCOLS } from "../protocols/protocols.ts";
import { ReplyReader } from "../protocols/reply-reader.ts";
import { readRequest } from "../protocols/request.ts";
import { writeReply } from "../protocols/writing.ts";
import { HeldReply } from "./held-reply.ts";

const [chat, responses, messages, ollama] = PROTOCOLS;
const LEAK = '<tool_call>{"name": "read", "arguments": {"path": "a"}}</tool_call>';
const READ = { name: "read", argumentsText: '{"path":"a"}' };
const callTo = (path, id = "") => ({ id, name: "read", argumentsText: JSON.stringify({ path }) });

/** Takes a reply through the check as an attempt does, releasing all that it may after each chunk. */
function pass(protocol, chunks, { live = true, body = {}, amendments = [], repairs = true } = {}) {
  const request = readRequest(protocol, { ...WIRES[protocol.name].request("Hi", [READ_TOOL]), ...body });
  const check = new ReplyCheck(request, { repeated_chars: 10_000, failing_calls: 6 }, repairs);
  const reader = new ReplyReader(protocol, (event) => check.push(event));
  const held = new HeldReply(protocol, check);
  const take = () => held.take(reader.unframed, () => true);
  const sent = [];
  for (const chunk of chunks) {
    held.push(reader.push(Buffer.from(chunk)));
    if (live && check.releasable) sent.push(take());
  }
  held.push(reader.end());
  const { fault } = check.verdict(live);
  const early = Buffer.concat(sent).toString();
  for (const amend of amendments) check.amend(amend(check.reply(), check.text.shown));
  return { check, fault, early, bytes: Buffer.concat([...sent, take()]).toString() };
}

function framesOf(protocol, reply) {
  const { opening, content, closing } = WIRES[protocol.name].frames(reply, "m");
  return [...opening, ...content, ...closing];
}

function cut(text, lengths) {
  const [bytes, chunks] = [Buffer.from(text), []];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
    chunks.push(bytes.subarray(at, at + lengths[chunks.length % lengths.length]));
  }
  return chunks;
}

const anySplit = [fc.integer({ min: 1, max: 24 }), fc.array(fc.integer({ min: 1, max: 700 }), { minLength: 1 })];

const VALID = [
  "Four. 四。🥛",
  "\n\n  Indented, and a < b [1] ◁.",
  "<think> is the tag that DeepSeek uses, and </think> closes it.",
  "<think>标签用于思考，以</think>结束。",
  "Use `<think>` and `</think>`.",
  "It looks like this.\n```\n<think>\nHmm.\n</think>\nAnswer\n```\nSee?",
  "The format:\n<think>\nreasoning\n</think>\nThen the answer.",
  'The log has "Done.</think>Hi" in it.',
  '{"text": "One.</think>Two."}',
  "<report>\n<thinking>Slowly.</thinking>\n<final>Yes</final>\n</report>",
  "<thinker>Rodin</thinker>",
  "[THINK](https://example.com) big",
  "Open it.\n<think>\nand never close it",
  "> Quoted.</think> More\n\n    Code.</think> More",
  `Call it so:\n\`\`\`xml\n${LEAK}\n\`\`\``,
  "**<think>** starts it. **</think>** ends it.",
  "analysis of the data",
  "模型用</think>来结束思考。",
  "结束标记是</think>\n\n它很常见。",
  "The closer is:</think>",
  "It ends so:\n</think>\nand no other way.",
  "<answer>Four.</answer>",
  `\`\`\`json\n${LEAK.slice(11, -12)}\n\`\`\`\nThat is all.`,
  "analysis",
  "<th",
];

const REPAIRED = [
  ["<think>Two plus two is four.</think>\nThe total is 4.", "The total is 4."],
  ["<think>I should keep this short.<final>It is raining.</final>", "It is raining."],
  ["\n<thinking>Use `</thinking>` or <final> later.</thinking> <final>\nHi 🥛\n</final>\n", "Hi 🥛"],
  ["<reasoning>One</reasoning><reasoning> two</reasoning>Three", "Three"],
  ["<think>\n\n</think>\n\n    code", "    code"],
  ["</think>你好", "你好"],
  ["◁think▷想一想。◁/think▷标签是红色的。", "标签是红色的。"],
  ["<think>他说“好”</think>“好”是答案。", "“好”是答案。"],
  ["<think>Bold **it**</think>**It** is.", "**It** is."],
  ["analysisUser wants a sum.assistantfinalFour.", "Four."],
  ["<think >Hmm.</think >Four.", "Four."],
  ["<think>In <answer> tags.</think>\n<answer>\nFour.\n</answer>", "Four."],
  ['analysisI need it.assistantcommentary to=functions.read json{"path":"a"}', "", 1],
  [`\n\`\`\`json\n${LEAK.slice(11, -12)}\n\`\`\``, "", 1],
  [`<json>${LEAK.slice(11, -12)}</json>`, "", 1],
  ["[THINK]Hmm[/THINK]Oui.", "Oui."],
  ["<|channel>thought\nHmm<channel|>Yes.", "Yes."],
  ["<|channel|>analysis<|message|>Hmm<|end|><|start|>assistant<|channel|>final<|message|>Yes.<|return|>", "Yes."],
  ["First.\n<think>Hmm.</think>\nSecond.", "First.\nSecond."],
  ["<think>Hmm.</think>Write `</think>` to close.", "Write `</think>` to close."],
  ["Four.</think>\n", "Four."],
  [`<think>I could ${LEAK} but I know.</think>Four.`, "Four."],
  [`<think>I need it.\n${LEAK}\n</think>`, "", 1],
  [`<think>I need it.</think>\n\n${LEAK}`, "", 1],
  [`<think>Hmm.</think>Let me look.\n${LEAK}\n${LEAK.replace('"a"', '"b"')}`, "Let me look.\n", 2],
  [`我来看看 🥛。\n\n${LEAK}\n请稍等。`, "我来看看 🥛。\n\n请稍等。", 1],
  [`\n\n${LEAK}`, "", 1],
];

afterEach(() => vi.restoreAllMocks());

describe.for(PROTOCOLS)("$name", (protocol) => {
  const { name } = protocol;

  test("a valid reply is never changed, however its deltas and bytes are split", async () => {
    const anyReply = fc.record({
      reasoning: fc.constantFrom(undefined, "Hmm.</think>"),
      call: fc.constantFrom(undefined, READ),
    });
    for (const text of VALID) {
      const property = fc.property(anyReply, ...anySplit, (reply, pieceLength, lengths) => {
        const written = framesOf(protocol, { ...reply, text, pieceLength }).join("");
        const { fault, bytes } = pass(protocol, cut(written, lengths));
        expect([fault, bytes === written], text).toEqual([undefined, true]);
      });
      await fc.assert(property, { seed: 1, numRuns: 10 });
    }
  });

  test("a repaired reply is the same however it is split", async () => {
    for (const [text, answer, calls = 0] of REPAIRED) {
      const property = fc.asyncProperty(...anySplit, async (pieceLength, lengths) => {
        const written = framesOf(protocol, { text, pieceLength }).join("");
        const { bytes, check, fault } = pass(protocol, cut(written, lengths));
        const heard = await readWithSdk(name, bytes);
        expect([fault, heard.text, check.reply().text, heard.calls.length]).toEqual([undefined, answer, answer, calls]);
        expect(heard.calls.map(([id]) => id)).toEqual(check.reply().calls.map(({ id }) => id));
      });
      await fc.assert(property, { seed: 2, numRuns: 4 });
    }
  });

  describe.for([true, false])("streamed: %s", (streamed) => {
    const REPLIES = [
      { text: "", calls: [callTo("b"), callTo("c", "mine")] },
      { text: "Other words. 🥛", calls: [] },
      { text: "Both.", calls: [callTo("d")] },
    ];
    const heardAs = ({ text, calls }) => ({
      text,
      calls: calls.map(({ id, argumentsText }) => [id || expect.any(String), "read", JSON.parse(argumentsText)]),
    });
    const wire = (reply) =>
      streamed ? framesOf(protocol, reply) : [JSON.stringify(WIRES[name].document(reply, "m", true))];

    test("a reply of our own is read by the SDK", async () => {
      for (const reply of REPLIES) {
        const { body } = writeReply(protocol, reply, { model: "m", streamed });
        expect(await readWithSdk(name, body, streamed)).toMatchObject(heardAs(reply));
        expect(pass(protocol, [body], { live: false }).fault).toBeUndefined();
      }
    });

    test("any reply can be amended to any other, and the last amendment counts", async () => {
      for (const said of [{ text: "Some words." }, { call: READ }, { reasoning: "Hmm.", text: "Both.", call: READ }]) {
        for (const reply of REPLIES) {
          const amendments = [() => ({ text: "No.", calls: [callTo("no")] }), () => reply];
          const { bytes, check } = pass(protocol, wire(said), { live: false, amendments });
          expect(await readWithSdk(name, bytes, streamed)).toMatchObject(heardAs(reply));
          expect(check.tokens).toEqual({ input: 12, output: 9 });
          expect(bytes).toMatch(/"(?:completion_tokens|output_tokens|eval_count)":9/);
          if (said.reasoning) expect(bytes).toContain("Hmm.");
        }
      }
    });

    test("a long number in a repaired call keeps its digits", () => {
      const call = { name: "Read", argumentsText: '{"path":"a","channel":-42}' };
      const written = wire({ call, pieceLength: 100 }).join("").replaceAll(":-42", ":1234567890123456789");
      const { bytes } = pass(protocol, [written]);
      expect(bytes).toMatch(/"name":"read".*1234567890123456789/s);
    });
  });

  test("text that has been shown can be added to, and not changed", async () => {
    for (const text of ["Shown words.", "<think>Hmm.</think>Shown words."]) {
      const amendments = [(_, shown) => ({ text: `${shown} And more.`, calls: [callTo("b")] })];
      const heard = await readWithSdk(name, pass(protocol, framesOf(protocol, { text }), { amendments }).bytes);
      expect(heard).toMatchObject({
        text: "Shown words. And more.",
        calls: [[expect.any(String), "read", { path: "b" }]],
      });
      const other = [() => ({ text: "Other.", calls: [] })];
      expect(() => pass(protocol, framesOf(protocol, { text }), { amendments: other })).toThrow("has been shown");
    }
  });

  test("long thinking gives the client signs of life, and no tag", async () => {
    let now = 0;
    vi.spyOn(performance, "now").mockImplementation(() => (now += 3000));
    const frames = framesOf(protocol, { text: `<think>${"Hmm. ".repeat(20)}</think>Four.` });
    expect(pass(protocol, frames.slice(0, 12)).early).toMatch(/"(?:content|text|delta)":""/);
    const { bytes } = pass(protocol, frames);
    expect((await readWithSdk(name, bytes)).text).toBe("Four.");
    expect(bytes).not.toContain("think>");
  });
});

describe("tags that the request asks for", () => {
  const system = "Every reply exactly <think>...</think><final>...</final>; no other text.";
  const body = { messages: [{ role: "system", content: system }] };
  const text = "<think>Hmm.</think>\n<final>Four.</final>";

  test.for([
    ["OpenClaw", body],
    ["the user", { messages: [{ role: "user", content: "Reason inside <think> tags." }] }],
  ])("stay for %s, and checks see the answer", ([, body]) => {
    const frames = framesOf(chat, { text });
    const { bytes, check } = pass(chat, frames, { body });
    expect([bytes, check.reply().text, check.repairs]).toEqual([frames.join(""), "Four.", []]);
  });

  test.for([
    [text, "<think>Hmm.</think>\n<final>Five.</final>"],
    ["", "<final>Five.</final>"],
  ])("stand around an amended answer", async ([text, expected]) => {
    const amendments = [() => ({ text: "Five.", calls: [] })];
    const { bytes } = pass(chat, framesOf(chat, { text, call: READ }), { body, amendments, live: false });
    expect((await readWithSdk("chat", bytes)).text).toBe(expected);
  });

  test.for([`<final>Let me look.</final>\n${LEAK}`, `<final>Let me look.\n${LEAK}</final>`])(
    "stay when a call is lifted out of %j",
    async (text) => {
      const frames = framesOf(chat, { text: `<think>Hmm.</think>${text}`, pieceLength: 1 });
      const heard = await readWithSdk("chat", pass(chat, frames, { body }).bytes);
      expect(heard.text).toMatch(/^<think>Hmm.<\/think><final>Let me look.\s*<\/final>\s*$/);
      expect(heard.calls).toHaveLength(1);
    },
  );
});

describe("with no opener", () => {
  test.for([
    ["I add them.\n</think>\n\nFour.", "Four."],
    ["先算一下</think>\n\n是四。", "是四。"],
    ["用户想知道总数</think>总共四个。", "总共四个。"],
    ["So the total:</think>\nFour.", "Four."],
    ["The user wants a sum. I say:\n</think>\n\nFour.", "Four."],
    ["先算一下。</think>是四。", "是四。"],
    ["Add them<|end|><|start|>assistant<|channel|>final<|message|>Four.<|return|>", "Four."],
    [`Perhaps.\n${LEAK}\nNo need.</think>Four.`, "Four."],
  ])("%j is reasoning up to its closer", async ([text, answer]) => {
    const { bytes, check } = pass(chat, framesOf(chat, { text, pieceLength: 3 }), { live: false });
    expect(await readWithSdk("chat", bytes)).toMatchObject({ text: answer, calls: [] });
    expect(check.text.closedUnopened).toBe(true);
  });

  test("a closer in a leaked call's arguments is an argument", () => {
    const text = "<tool_call>read\n<arg_key>path</arg_key>\n<arg_value>a.\n</think>\nb</arg_value>\n</tool_call>";
    const [call] = pass(chat, framesOf(chat, { text })).check.reply().calls;
    expect(JSON.parse(call.argumentsText)).toEqual({ path: "a.\n</think>\nb" });
  });

  test("a closer that a tool's result holds is quoted", () => {
    const body = WIRES.chat.withExchange(WIRES.chat.request("Show it", [READ_TOOL]), READ, "One.\n</think>\nTwo.");
    const frames = framesOf(chat, { text: "One.\n</think>\nTwo." });
    expect(pass(chat, frames, { body, live: false }).bytes).toBe(frames.join(""));
  });
});

test.for(["<think>Good morning! What shall we do first?", `<think>I could do this.\n${LEAK}\nBut no.</think>`])(
  "%j has no answer, and none of it is shown",
  (text) => expect(pass(chat, framesOf(chat, { text }))).toMatchObject({ fault: "empty_reply", early: "" }),
);

test.for(["", "<final>x", "x.</think>"])("white space after %j takes linear time", (start) => {
  const check = new ReplyCheck(readRequest(chat, {}), { repeated_chars: Infinity, failing_calls: 6 }, true);
  const before = process.threadCpuUsage().user;
  for (const text of [start, ...Array(20_000).fill(" \n".repeat(16))]) check.push({ type: "text", text });
  expect(process.threadCpuUsage().user - before).toBeLessThan(1_000_000);
});

test("an ordinary element with no answer beside it is the answer", () => {
  const frames = framesOf(chat, { text: "<reasoning>It is the whole document.</reasoning>" });
  expect(pass(chat, frames)).toMatchObject({ fault: undefined, bytes: frames.join("") });
});

describe("an answer that is to be JSON", () => {
  const body = { response_format: { type: "json_object" } };
  const VALUE = '{"id": 1234567890123456789, "tags": ["a \\"b\\"", true]}';
  const said = async (text, pieceLength, options = { body }) => {
    const { fault, bytes } = pass(chat, framesOf(chat, { text, pieceLength }), options);
    return fault ?? (await readWithSdk("chat", bytes)).text;
  };

  test.for([
    `\`\`\`json\n${VALUE}\n\`\`\``,
    `Here it is: ${VALUE}. See [1].`,
    `${VALUE}\n\nAnything else?`,
    `<think>Or {"id": 2}?</think>\n\`\`\`\n${VALUE}\n\`\`\``,
    VALUE + VALUE,
    VALUE.replace("true]", "True, ],"),
    JSON.stringify(VALUE),
  ])("%j becomes its value", async (text) => {
    const unspaced = (json) => json.replace(/(?<=[:,]) /g, "");
    for (const length of [1, 5, 99]) expect(unspaced(await said(text, length))).toBe(unspaced(VALUE));
  });

  test("is asked for in every protocol's way", () => {
    const format = { type: "json_schema", schema: { type: "object" } };
    for (const [protocol, body, wanted] of [
      [chat, { response_format: { type: "json_schema", json_schema: format } }, true],
      [chat, { response_format: { type: "text" } }, false],
      [responses, { text: { format } }, true],
      [messages, { output_config: { format } }, true],
      [ollama, { format: "json" }, true],
      [ollama, { format: format.schema }, true],
      [ollama, { format: { type: "string" } }, false],
    ]) {
      expect(readRequest(protocol, body).wantsJson, JSON.stringify(body)).toBe(wanted);
    }
  });

  test("passes byte for byte when it is valid, and flows", async () => {
    const property = fc.property(fc.jsonValue(), fc.nat(2), ...anySplit, (value, indent, pieceLength, lengths) => {
      const text = `${JSON.stringify({ value, last: "x".repeat(60) }, null, indent)}\n`;
      const frames = framesOf(chat, { text, pieceLength });
      const { fault, bytes } = pass(chat, cut(frames.join(""), lengths), { body });
      expect([fault, bytes]).toEqual([undefined, frames.join("")]);
      expect(pass(chat, frames, { body }).early).toContain("x");
    });
    await fc.assert(property, { seed: 3, numRuns: 60 });
  });

  test.for(["I have none.", '{"a": [1,', '{"a": 1}\n{"a": 2}'])("%j is asked for again", async (text) => {
    expect(await said(text, 5)).toBe("malformed_reply");
  });

  test("keeps its fence if JSON was not asked for, or repairs are off", async () => {
    const text = `\`\`\`json\n${VALUE}\n\`\`\``;
    for (const options of [{}, { body, repairs: false }]) expect(await said(text, 5, options)).toBe(text);
  });
});

describe("what the request says of a call", () => {
  const BARE = LEAK.slice(11, -12);
  const outcomeOf = (protocol, text, options) => {
    const { fault, check } = pass(protocol, framesOf(protocol, { text }), options);
    return fault ?? check.reply().calls.length;
  };

  test.for([
    [{}, 1],
    [{ store: false }, 1],
    [{ store: true }, "tool_call_as_text"],
    [{ previous_response_id: "resp_1" }, "tool_call_as_text"],
    [{ tools: [{ type: "custom", name: "read" }] }, "tool_call_as_text"],
  ])("a leak in Responses with %j gives %s", ([body, outcome]) => {
    expect(outcomeOf(responses, LEAK, { body })).toBe(outcome);
  });

  test.for([
    { messages: [{ role: "user", content: "Show me an example." }] },
    { response_format: { type: "json_object" } },
  ])("bare JSON is the answer to %j", (body) => expect(outcomeOf(chat, BARE, { body })).toBe(0));

  test.for([{ repairs: false }, { body: { tool_choice: "none" } }])(
    "with %j only a real leak is a fault",
    (options) => {
      const outcomes = [LEAK, `A call looks like this:\n${LEAK}`].map((text) => outcomeOf(chat, text, options));
      expect(outcomes).toEqual(["tool_call_as_text", 0]);
    },
  );
});

test.for([{ text: LEAK.slice(0, 50) }, { call: { name: "read", argumentsText: '{"path":"a' } }])(
  "%j passes at once when a token limit cut it",
  (reply) => {
    const written = framesOf(chat, reply)
      .join("")
      .replace(/(?<="finish_reason":)"\w+"/, '"length"');
    expect(pass(chat, [written])).toMatchObject({ fault: undefined, bytes: written });
  },
);

test.for([chat, responses])("$name: no arguments become an empty object", async (protocol) => {
  const body = WIRES[protocol.name].request("Hi", [{ name: "ping", parameters: { type: "object" } }]);
  const { bytes } = pass(protocol, framesOf(protocol, { call: { name: "ping", argumentsText: "" } }), { body });
  expect((await readWithSdk(protocol.name, bytes)).calls).toEqual([[expect.any(String), "ping", {}]]);
});

describe("what the relay does not understand stays", () => {
  const dropFirst = [({ text, calls }) => ({ text, calls: calls.slice(1) })];

  test("Gemini's signature on a call", async () => {
    const extra_content = { google: { thought_signature: "c2ln" } };
    const call = { id: "a", type: "function", function: { name: "default_api.read", arguments: '{"path":"a"}' } };
    const delta = { role: "assistant", tool_calls: [{ ...call, extra_content }] };
    const usage = { prompt_tokens: 5, completion_tokens: 2, total_tokens: 30 };
    const { bytes, check } = pass(chat, [
      sse({ id: "x", choices: [{ index: 0, delta, finish_reason: "stop" }], usage }),
    ]);
    const { raw } = await readWithSdk("chat", bytes);
    expect(raw).toMatchObject({ id: "x", usage });
    expect(raw.choices[0].message.tool_calls).toMatchObject([{ id: "a", extra_content, function: { name: "read" } }]);
    expect(check.tokens).toEqual({ input: 5, output: 25 });
  });

  test("Anthropic's signed thinking, server-side tools and citations, in their order", async () => {
    const citation = { type: "web_search_result_location", url: "https://example.com" };
    const use = (id, name) => [
      { type: "tool_use", id, name, input: {} },
      { type: "input_json_delta", partial_json: '{"path":"a"}' },
    ];
    const blocks = [
      [
        { type: "text", text: "" },
        { type: "text_delta", text: "<think>Hmm.</think>" },
      ],
      [{ type: "server_tool_use", id: "s", name: "web_search", input: {} }, use()[1]],
      [
        { type: "text", text: "" },
        { type: "citations_delta", citation },
        { type: "text_delta", text: "Found." },
      ],
      use("a", "read"),
      [
        { type: "thinking", thinking: "" },
        { type: "signature_delta", signature: "c2ln" },
      ],
      use("b", "Read"),
    ];
    const usage = { input_tokens: 1, cache_read_input_tokens: 100, cache_creation_input_tokens: 10, output_tokens: 1 };
    const frames = [
      { type: "message_start", message: { id: "x", content: [], usage } },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 7 } },
      { type: "message_stop" },
    ];
    const { bytes, check } = pass(messages, frames.map(sse), { amendments: dropFirst });
    expect((await readWithSdk("messages", bytes)).raw.content).toMatchObject([
      { id: "s", input: { path: "a" } },
      { text: "Found.", citations: [citation] },
      { signature: "c2ln" },
      { id: "b", name: "read", input: { path: "a" } },
    ]);
    expect(check.tokens).toEqual({ input: 111, output: 7 });
  });

  test.for(["items", "the last event"])("OpenAI's encrypted reasoning and other items, sent as %s", async (form) => {
    const call = (id, name) => ({
      type: "function_call",
      id: `fc_${id}`,
      call_id: id,
      name,
      arguments: '{"path":"a"}',
    });
    const output = [
      call("a", "read"),
      { type: "web_search_call", id: "ws" },
      { type: "reasoning", id: "rs", encrypted_content: "c2ln", summary: [] },
      call("b", "Read"),
      { type: "message", id: "m", content: [{ type: "output_text", text: "<think>Hmm.</think>Found." }] },
    ];
    const items = output.flatMap((item, output_index) =>
      ["added", "done"].map((step) => {
        const begun = step === "added" && item.content && { content: [] };
        return { type: `response.output_item.${step}`, output_index, item: { ...item, ...begun } };
      }),
    );
    const frames = [...(form === "items" ? items : []), { type: "response.completed", response: { output } }];
    const { bytes } = pass(responses, frames.map(sse), { amendments: dropFirst });
    const sent = bytes.match(/^data: .*/gm).map((line) => JSON.parse(line.slice(6)));
    const expected = [output[1], output[2], call("b", "read"), { content: [{ text: "Found." }] }];
    expect(sent.at(-1).response.output).toMatchObject(expected);
    const done = sent.filter(({ type }) => type === "response.output_item.done");
    expect(done).toMatchObject(form === "items" ? expected.map((item, output_index) => ({ item, output_index })) : []);
  });

  test("Ollama's timings, beside the reasoning in its own field", async () => {
    const { bytes } = pass(ollama, framesOf(ollama, { text: "<think>Two and two.</think>Four." }));
    const { raw } = await readWithSdk("ollama", bytes);
    expect(raw.map(({ message }) => message.thinking).join("")).toBe("Two and two.");
    expect(raw.at(-1)).toMatchObject({ done: true, total_duration: 480_000_000 });
  });
});
