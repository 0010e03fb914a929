import { describe, expect, test } from "vitest";
import { writeRoutes } from "../config/routes.ts";
import { ask } from "../drill/ask.ts";
import { inOrder } from "../drill/provider.ts";
import { startRig } from "../drill/rig.ts";
import { sse } from "../drill/wire/wire.ts";

const DONE = "data: [DONE]\n\n";
const chunk = (delta, finish_reason = null, more = {}) =>
  sse({ choices: [{ index: 0, delta, finish_reason }], ...more });
const calls = (...pieces) =>
  pieces.map((piece) => chunk({ tool_calls: [piece] })).join("") + chunk({}, "tool_calls") + DONE;
const read = (args) => ({ name: "read", arguments: args });
const HELLO = chunk({ content: "Hello" });
const STOP = chunk({}, "stop");
const claude = (stop_reason, ...events) =>
  [
    { type: "message_start", message: {} },
    ...events,
    { type: "message_delta", delta: { stop_reason } },
    { type: "message_stop" },
  ]
    .map(sse)
    .join("");
const completed = (response) => sse({ type: "response.completed", response: { status: "completed", ...response } });
const ollama = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

/** Replies that bend a format but are sound. */
const SOUND = [
  ["chat", "CRLF line ends", (HELLO + STOP + DONE).replaceAll("\n", "\r\n")],
  ["chat", "a BOM and no space after the colon", `\uFEFF${(HELLO + STOP + DONE).replaceAll("data: ", "data:")}`],
  ["chat", "no [DONE]", HELLO + STOP],
  ["chat", "no blank line at the end", HELLO + STOP.trimEnd()],
  ["chat", "comments and word pings", `: PROCESSING\n\ndata: ping\n\n${HELLO}: PROCESSING\n\n${STOP}${DONE}`],
  ["chat", "a frame after [DONE]", HELLO + STOP + DONE + sse({ choices: [], cost: "0.01" })],
  ["chat", "a first frame with no choices", sse({ choices: [], prompt_filter_results: [] }) + HELLO + STOP + DONE],
  [
    "chat",
    "blank error fields",
    chunk({ content: "Hi" }, "stop", { error: { code: 0, message: "" }, base_resp: { status_code: 0 } }) + DONE,
  ],
  [
    "chat",
    "a success code beside the choices",
    chunk({ content: "Hi" }, "stop", { code: 200, message: "Success" }) + DONE,
  ],
  [
    "chat",
    "one JSON document for a streamed request",
    JSON.stringify({ choices: [{ message: { content: "Hi" }, finish_reason: "stop" }] }),
  ],
  ["chat", "thinking that used up max_tokens", chunk({ reasoning_content: "Hmm" }) + chunk({}, "length") + DONE],
  ["chat", "a filtered reply", chunk({}, "content_filter") + DONE],
  ["chat", "a refusal", chunk({ refusal: "I cannot" }) + STOP + DONE],
  ["chat", "an image alone", chunk({ images: [{ type: "image_url" }] }) + STOP + DONE],
  ["chat", "content as parts", chunk({ content: [{ type: "text", text: "Hi" }] }) + STOP + DONE],
  [
    "chat",
    "a blank call beside text",
    chunk({ content: "Hi", tool_calls: [{ index: 0, function: { name: "", arguments: "" } }] }) + STOP + DONE,
  ],
  ["chat", "arguments as an object", calls({ index: 0, id: "a", function: read({ path: "a" }) })],
  [
    "chat",
    "parallel calls with no index",
    calls({ function: read('{"path":"a"}') }, { function: read('{"path":"b"}') }),
  ],
  [
    "chat",
    "parallel calls under one index",
    calls(
      { index: 0, id: "a", function: read("{}") },
      { index: 0, id: "b", function: read("") },
      { index: 0, function: { arguments: "{}" } },
    ),
  ],
  [
    "chat",
    "the name and a new id on every piece",
    calls({ index: 0, id: "a", function: read('{"path":') }, { index: 0, id: "b", function: read('{"in":"a"}}') }),
  ],
  [
    "chat",
    "interleaved calls",
    calls(
      { index: 0, function: read('{"a":') },
      { index: 1, function: read('{"b":') },
      { index: 0, function: { arguments: "1}" } },
      { index: 1, function: { arguments: "2}" } },
    ),
  ],
  [
    "chat",
    "a custom tool's free text",
    calls({ index: 0, type: "custom", custom: { name: "patch", input: "*** Begin" } }),
  ],
  ["messages", "a refusal", claude("refusal")],
  [
    "messages",
    "a paused server tool",
    claude(
      "pause_turn",
      { type: "content_block_start", index: 0, content_block: { type: "server_tool_use" } },
      { type: "content_block_delta", index: 0, delta: { type: "input_json_delta", partial_json: '{"q' } },
    ),
  ],
  [
    "responses",
    "only the last event",
    completed({ output: [{ type: "message", content: [{ type: "output_text", text: "Hi" }] }] }),
  ],
  [
    "responses",
    "deltas and an empty summary",
    sse({ type: "response.output_text.delta", delta: "Hi" }) + completed({ output: [] }) + DONE,
  ],
  [
    "responses",
    "an incomplete response",
    sse({ type: "response.incomplete", response: { status: "incomplete", output: [] } }),
  ],
  ["ollama", "loading a model", ollama({ message: { content: "" }, done: true, done_reason: "load" })],
  [
    "ollama",
    "no newline at the end",
    ollama({ message: { content: "Hi" }, done: true, done_reason: "stop" }).trimEnd(),
  ],
];

/** Failures that look like a reply. */
const FAULTY = [
  ["chat", "finish_reason: error", HELLO + chunk({}, "error") + DONE],
  ["chat", "finish_reason: network_error", HELLO + chunk({}, "network_error") + DONE],
  ["chat", "finish_reason: insufficient_system_resource", HELLO + chunk({}, "insufficient_system_resource") + DONE],
  [
    "chat",
    "an error and then [DONE]",
    HELLO + sse({ error: { message: "当前分组上游负载已饱和，请稍后再试" } }) + STOP + DONE,
  ],
  [
    "chat",
    "an error in base_resp",
    JSON.stringify({ choices: null, base_resp: { status_code: 1002, status_msg: "rate limit" } }),
  ],
  ["chat", "a bare code and message", JSON.stringify({ code: 500, msg: "系统繁忙", success: false })],
  ["chat", "plain text", "upstream connect error or disconnect/reset before headers"],
  ["chat", "a damaged frame", `${HELLO}data: {"choices":[{"del\n\n${STOP}${DONE}`],
  ["chat", "white space alone", chunk({ content: " \n" }) + STOP + DONE],
  ["chat", "a think block and nothing after it", chunk({ content: "<think>Hmm</think>\n" }) + STOP + DONE],
  ["chat", "[DONE] alone", DONE],
  ["chat", "a call that is announced and never comes", HELLO + chunk({}, "tool_calls") + DONE],
  [
    "ollama",
    "arguments nested too deeply to read",
    `{"message":{"tool_calls":[{"function":{"arguments":${"[".repeat(1e5)}${"]".repeat(1e5)}}}]}}\n`,
  ],
  ["chat", "a call with no name", calls({ index: 0, function: { arguments: "{}" } })],
  ["responses", "a flat error event", sse({ type: "error", code: "server_error", message: "Something broke" })],
  ["ollama", "an indented error", JSON.stringify({ error: "server busy" }, null, 2)],
];

const ANY_ARGUMENTS = [
  { type: "function", function: { name: "read", parameters: { type: "object" } } },
  { type: "custom", custom: { name: "patch" } },
];
const sends = (text) => (exchange) => exchange.response.end(text);
const QUICK = { deliver: "whole", retry: { schedule: ["10ms"] } };

describe.concurrent("providers' quirks", () => {
  test.for(SOUND)("%s: %s passes unchanged", async ([protocol, , text]) => {
    await using rig = await startRig(inOrder(sends(text)), QUICK);
    const heard = await rig.ask({ protocol, model: "m", body: { tools: ANY_ARGUMENTS } });
    expect(heard).toMatchObject({ status: 200, text: text.replace("\uFEFF", "") });
    expect(rig.provider.exchanges).toHaveLength(1);
  });

  test.for(FAULTY)("%s: %s is tried again", async ([protocol, , text]) => {
    await using rig = await startRig(inOrder(sends(text), { text: "Sound." }), QUICK);
    expect((await rig.ask({ protocol, model: "m" })).text).toBe(rig.provider.exchanges[1].answered);
  });

  test.for([
    ["stays open", () => {}],
    ["is reset", (response) => response.destroy()],
  ])("a whole reply whose connection then %s is delivered", async ([, then]) => {
    await using rig = await startRig(
      inOrder((exchange) => exchange.write([HELLO, STOP, DONE]).then(() => then(exchange.response))),
    );
    expect(await rig.ask({ protocol: "chat", model: "m" })).toMatchObject({ broken: false, text: HELLO + STOP + DONE });
  });

  test.for([
    ["announces a call after every answer", chunk({ content: "Hi." }) + chunk({}, "tool_calls") + DONE],
    ["ends with the token counts alone", chunk({ content: "Hi." }) + sse({ choices: [], usage: { total_tokens: 3 } })],
  ])("a provider that %s is asked twice only the first time", async ([, text]) => {
    await using rig = await startRig(inOrder(sends(text)), QUICK);
    for (const requests of [2, 3]) {
      expect(await rig.ask({ protocol: "chat", model: "m" })).toMatchObject({ status: 200, text });
      expect(rig.provider.exchanges).toHaveLength(requests);
    }
  });

  test("half a usage frame at a cut is not passed on", async () => {
    const cut = (exchange) => exchange.write([HELLO, STOP, 'data: {"usa']).then(() => exchange.response.destroy());
    await using rig = await startRig(inOrder(cut), QUICK);
    expect(await rig.ask({ protocol: "chat", model: "m" })).toMatchObject({ broken: false, text: HELLO + STOP });
  });

  test("a runaway is named as one wherever the packet ends", async () => {
    await using rig = await startRig(
      inOrder((exchange) => exchange.write([`${HELLO.repeat(3000)}data: {"cho`])),
      QUICK,
    );
    expect((await rig.ask({ protocol: "chat", model: "m" })).text).toContain("kept repeating");
  });

  test("an empty reply is sound where the request has stop sequences", async () => {
    await using rig = await startRig(inOrder({}));
    await rig.ask({ protocol: "chat", model: "m", body: { stop: ["\n"] } });
    expect(rig.provider.exchanges).toHaveLength(1);
  });

  test("a refusal whose body never ends is still not retried", async () => {
    await using rig = await startRig(
      inOrder(({ response }) => response.writeHead(401).write('{"error":"Invalid API key')),
    );
    expect((await rig.ask({ protocol: "chat", model: "m" })).status).toBe(401);
  });

  test("a permanent error in mid-stream reaches the client unchanged, and never as a clean end", async () => {
    const error = sse({
      error: { code: "data_inspection_failed", message: "Output data may contain inappropriate content." },
    });
    await using rig = await startRig(
      inOrder((exchange) => exchange.write([HELLO]).then(() => exchange.response.end(error))),
    );
    expect(await rig.ask({ protocol: "chat", model: "m" })).toMatchObject({ broken: true, text: HELLO + error });
    expect(rig.provider.exchanges).toHaveLength(1);
  });

  test("with repairs off, OpenClaw gets arguments that it can mend itself when a second try has them too", async () => {
    const text = calls({ index: 0, function: read('functions.read:0 {"path":"a"}') });
    await using rig = await startRig(inOrder(sends(text)), {}, { output: { repair: false } });
    writeRoutes(rig.home, [{ id: "p", provider: "p", upstream: rig.provider.origin }]);
    expect(await ask(`${rig.origin}/r/p`, { protocol: "chat", model: "m" })).toMatchObject({ broken: false, text });
    expect(rig.provider.exchanges).toHaveLength(2);
  });
});
