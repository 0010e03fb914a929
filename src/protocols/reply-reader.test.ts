import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { WIRES } from "../drill/wire/wires.ts";
import { PROTOCOLS } from "./protocols.ts";
import { ReplyReader } from "./reply-reader.ts";

const SEED = { seed: 11, numRuns: 150 };
const words = fc.string({ unit: "grapheme", minLength: 1, maxLength: 40 });
const cuts = fc.iterator(fc.integer({ min: 1, max: 300 }), { minLength: Infinity });

function read(protocol, bytes, lengths) {
  const events = [];
  const reader = new ReplyReader(protocol, (event) => events.push(event));
  const frames = [];
  for (let at = 0; at < bytes.length; ) {
    const end = at + lengths.next().value;
    frames.push(reader.push(bytes.subarray(at, end)));
    at = end;
  }
  const joined = (type) => events.map((event) => (event.type === type ? event.text : "")).join("");
  return { frames, bytes: Buffer.concat([...frames, reader.end()]), events, joined };
}

describe.for(PROTOCOLS)("$name", (protocol) => {
  test("gives the same text and the same bytes however the stream is split, and never half a frame", () => {
    const property = fc.property(
      words,
      words,
      fc.constantFrom("\n", "\r\n"),
      cuts,
      (text, reasoning, lineEnd, lengths) => {
        const { opening, content, closing } = WIRES[protocol.name].frames({ text, reasoning, pieceLength: 3 }, "m");
        const stream = Buffer.from([...opening, ...content, ...closing].join("").replaceAll("\n", lineEnd));
        const { frames, bytes, events, joined } = read(protocol, stream, lengths);
        expect(bytes.equals(stream)).toBe(true);
        expect([joined("text"), joined("reasoning")]).toEqual([text, reasoning]);
        expect(events.filter(({ type }) => type !== "usage" && type !== "tokens").slice(-2)).toMatchObject([
          { type: "finish", limited: false },
          { type: "end" },
        ]);
        const ending = protocol.framing === "sse" ? lineEnd + lineEnd : lineEnd;
        expect(frames.every((part) => part.length === 0 || part.toString().endsWith(ending))).toBe(true);
      },
    );
    return fc.assert(property, SEED);
  });

  test("takes any value in any field without throwing", () => {
    const key = fc.constantFrom(
      ..."choices delta message content tool_calls function error item response output content_block done".split(" "),
    );
    const type = fc.constantFrom(
      ..."content_block_start content_block_delta response.completed response.output_item.done".split(" "),
    );
    const frames = fc.array(fc.tuple(type, fc.object({ key, maxDepth: 4 })), { maxLength: 4 });
    const property = fc.property(frames, cuts, (list, lengths) => {
      const lines = list.map(([type, fields]) => JSON.stringify({ type, ...fields }));
      const stream = Buffer.from(
        lines.map((line) => (protocol.framing === "sse" ? `data: ${line}\n\n` : `${line}\n`)).join(""),
      );
      expect(read(protocol, stream, lengths).bytes.equals(stream)).toBe(true);
    });
    return fc.assert(property, SEED);
  });
});

test("a frame that only resembles the one before it is read in full", () => {
  const frame = (inner) => `data: {"choices":[{"delta":{"content":"${inner}"},"finish_reason":null}]}\n\n`;
  const stream = ["a", "b\\n\\u4f60", 'c","refusal":"no', "d", "e\\"].map(frame).join("");
  const events = [];
  new ReplyReader(PROTOCOLS[0], (event) => events.push(event.text ?? event.type)).push(Buffer.from(stream));
  expect(events).toEqual(["a", "b\n你", "c", "other", "d", "malformed"]);
});
