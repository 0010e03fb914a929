import { WIRES } from "../../src/drill/wire/wires.ts";

const WORDS =
  'the agent reads a "file" and then 写一份摘要 for its owner, with `code` — and a [link](to) in it.\n'.split(" ");

/** Seeded, and never repetitive, so that the runaway check has its usual work to do. */
export function prose(length, seed = 1) {
  let text = "";
  let state = seed;
  while (text.length < length) {
    state = (state * 48_271) % 2_147_483_647;
    text += `${WORDS[state % WORDS.length]} `;
  }
  return text.slice(0, length);
}

/** Shaped like OpenClaw's first request: a long prompt, and 12 tools with described parameters. */
export function requestBody(protocol, bytes) {
  const tools = Array.from({ length: 12 }, (_, tool) => {
    const field = (index) => [`field_${index}`, { type: "string", description: prose(90, 1 + tool + index) }];
    const properties = Object.fromEntries(Array.from({ length: 12 }, (_, index) => field(index)));
    return { name: `tool_${tool}`, description: prose(400, 1 + tool), parameters: { type: "object", properties } };
  });
  const bodyWith = (prompt) => JSON.stringify({ model: "m", stream: true, ...WIRES[protocol].request(prompt, tools) });
  const room = bytes - Buffer.byteLength(bodyWith(""));
  const bytesPerCharacter = Buffer.byteLength(JSON.stringify(prose(room))) / room;
  return Buffer.from(bodyWith(prose(Math.round(room / bytesPerCharacter))));
}

export function replyFrames(protocol, events) {
  const { opening, content, closing } = WIRES[protocol].frames({ text: prose(events * 5, 7), pieceLength: 5 }, "m");
  return [...opening, ...content, ...closing].map((frame) => Buffer.from(frame));
}
