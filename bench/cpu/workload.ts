// Requests and replies for the relay's benchmarks. A shape has the fields of `USUAL`, and a `protocol`.
import { WIRES } from "../../src/drill/wire/wires.ts";

export const USUAL = {
  kilobytes: 60,
  /** Tool calls and their results, which share the request's size with the prompt. */
  exchanges: 8,
  /** Whether a request repeats the one before it up to its last message, as in a conversation. */
  repeats: true,
  events: 200,
  /** `paced`: 1 ms apart. `burst`: a write each, with no pause. `one-chunk`: one write. `document`: not streamed. */
  pace: "one-chunk",
  /** `text`, `reasoning` or `call`. */
  content: "text",
  words: "mixed",
  /** Each frame has its own id, time and padding. */
  varied: false,
  /** Each frame has the token counts so far, as with vLLM's `continuous_usage_stats`. Only Chat Completions has them. */
  counted: false,
};

const WORDS = {
  mixed: 'the agent reads a "file" and then 写一份摘要 for its owner, with `code` — and a [link](to) in it.\n',
  chinese: "代理 读取 文件， 然后 为 主人 写 一份 摘要。 其中 包含： 链接 和 「代码」 ！\n",
  brackets: '<div> a<b <t <| {"a": {{x}} </p> [1] <th { } <fun {\n< <tool {"name" .{ ',
};

/** Seeded, and never repetitive, so that the runaway check has its usual work to do. */
export function prose(length, seed = 1, kind = "mixed") {
  const words = WORDS[kind].split(" ");
  let text = "";
  let state = seed;
  while (text.length < length) {
    state = (state * 48_271) % 2_147_483_647;
    text += `${words[state % words.length]} `;
  }
  return text.slice(0, length);
}

/** Stands wherever one request differs from the next. */
const STAMP = "@stamp@@";

/** Returns a source of requests like OpenClaw's: a long prompt, a history, and 12 tools with described parameters. */
export function requestsOf({ protocol, kilobytes, exchanges, repeats, pace, words }) {
  const wire = WIRES[protocol];
  const own = repeats ? "" : STAMP;
  const tools = Array.from({ length: kilobytes < 30 ? 0 : 12 }, (_, tool) => {
    const field = (index) => [`field_${index}`, { type: "string", description: prose(90, 1 + tool + index) }];
    const parameters = {
      type: "object",
      properties: Object.fromEntries(Array.from({ length: 12 }, (_, i) => field(i))),
    };
    return { name: `tool_${tool}`, description: own + prose(400, 1 + tool), parameters };
  });
  function bodyWith(characters) {
    const part = (share, seed, stamp) => stamp + prose(Math.round(characters * share), seed, words);
    const request = wire.request(exchanges > 0 ? part(0.5, 1, own) : part(1, 1, STAMP), tools);
    const list = request.input ? "input" : "messages";
    for (let at = 1; at <= exchanges; at++) {
      const call = { name: "tool_1", argumentsText: JSON.stringify({ field_0: `notes/${at}.md` }) };
      const result = part(0.5 / exchanges, at, at === exchanges ? STAMP : own);
      request[list].push(...wire.withExchange({ [list]: [] }, call, result)[list]);
    }
    return Buffer.from(JSON.stringify({ model: "m", stream: pace !== "document", ...request }));
  }
  const [empty, guess] = [bodyWith(0).length, kilobytes * 1000];
  const body = bodyWith((guess * (guess - empty)) / (bodyWith(guess).length - empty));
  const stamps = [];
  for (let at = body.indexOf(STAMP); at >= 0; at = body.indexOf(STAMP, at + 1)) stamps.push(at);
  return () => {
    const [copy, stamp] = [Buffer.from(body), crypto.randomUUID().slice(0, STAMP.length)];
    for (const at of stamps) copy.write(stamp, at);
    return copy;
  };
}

/** What the provider writes, a write each. */
export function replyWrites({ protocol, events, pace, content, words, varied, counted }) {
  const text = prose(events * 5, 7, words);
  const reply = {
    text: { text },
    reasoning: { reasoning: text, text: "Done." },
    call: { call: { name: "tool_0", argumentsText: JSON.stringify({ field_0: text }) } },
  }[content];
  if (pace === "document") return [Buffer.from(JSON.stringify(WIRES[protocol].document(reply, "m", true)))];
  const { opening, content: middle, closing } = WIRES[protocol].frames({ ...reply, pieceLength: 5 }, "m");
  const said = counted && protocol === "chat" ? middle.map(count) : middle;
  const frames = [...opening, ...said, ...closing].map((frame, at) => Buffer.from(varied ? vary(frame, at) : frame));
  return pace === "one-chunk" ? [Buffer.concat(frames)] : frames;
}

function count(frame, at) {
  const usage = { prompt_tokens: 15_000, completion_tokens: at + 1, total_tokens: 15_001 + at };
  return frame.replace(/\}(?=\n+$)/, `,"usage":${JSON.stringify(usage)}}`);
}

function vary(frame, at) {
  const padding = ((at + 1) * 2_654_435_761).toString(36).slice(at % 7);
  return frame
    .replace(/(?<="created":)\d+/, 1_800_000_000 + at)
    .replace(/(?<="created_at":")[^"]+/, new Date(1_800_000_000_000 + 37 * at).toISOString())
    .replace(/(?<="id":"chatcmpl-)\d+/, padding)
    .replace(/\}(?=\n+$)/, `,"obfuscation":"${padding}"}`);
}
