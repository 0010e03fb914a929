import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { WIRES } from "../drill/wire/wires.ts";
import { ReplyCheck } from "../output/reply-check.ts";
import { chat } from "./chat.ts";
import { PROTOCOLS } from "./protocols.ts";
import { ReplyReader } from "./reply-reader.ts";
import { readRequest } from "./request.ts";

function eventsOf(protocol, frames) {
  const events = [];
  new ReplyReader(protocol, (event) => events.push(event)).push(Buffer.from(frames.join("")));
  return events;
}

/** The same however many pieces each event holds. */
function meaningOf(events) {
  return events.flatMap(({ text, argumentsText, ...event }) => {
    const piece = text ?? argumentsText;
    return piece ? piece.split("").map((unit) => `${event.type} ${JSON.stringify(event.slot)} ${unit}`) : [event.type];
  });
}

function framesOf(protocol, reply) {
  const { opening, content, closing } = WIRES[protocol.name].frames({ pieceLength: 2, ...reply }, "m");
  return [...opening, ...content, ...closing];
}

const text = 'A "line" 和 <b>\n'.repeat(20);
const reply = { reasoning: text, text, call: { name: "write", argumentsText: JSON.stringify({ text }) } };
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
const HABITS = {
  "padding and a clock": (frame, at) => frame.replace(/\}(?=\n+$)/, `,"pad":"${"x".repeat(at % 9)}","at":${at}.5}`),
  "escapes for all but ASCII": (frame) => frame.replace(/[和<]/g, escaped),
  "numbered events and CRLF": (frame, at) => frame.replace(/^data/m, `id:${at}\ndata`).replaceAll("\n", "\r\n"),
  "reasoning given twice": (frame) =>
    frame.replace(/"reasoning_content":(".*?")\}/, '"reasoning_content":$1,"reasoning":$1}'),
};

describe.for(PROTOCOLS)("$name", (protocol) => {
  test.for(Object.keys(HABITS))("reads frames with %s in runs", (habit) => {
    const frames = framesOf(protocol, reply);
    const events = eventsOf(protocol, frames.map(HABITS[habit]));
    expect(meaningOf(events)).toEqual(meaningOf(eventsOf(protocol, frames)));
    expect(events.length).toBeLessThan(frames.length / 10);
  });

  test("reads a damaged frame amid a run as it would in full", () => {
    const edit = fc.tuple(fc.nat(), fc.nat(), fc.nat(2), fc.constantFrom("", '","error":"x', ...'"\\,0e\t你'));
    const sound = framesOf(protocol, {
      reasoning: "thinks on",
      text: "text m text",
      call: { name: "f", argumentsText: "[1,2,3,4]" },
    });
    // A frame too long to be learned from is always parsed.
    const padded = (frame) => frame.replace(/(?=\n+$)/, " ".repeat(2100));
    const property = fc.property(edit, ([which, where, length, added]) => {
      const frames = sound.map((frame, index) => {
        const at = frame.indexOf("{") + (where % (frame.trimEnd().length - frame.indexOf("{") - 2));
        return index === which % sound.length ? frame.slice(0, at) + added + frame.slice(at + length) : frame;
      });
      expect(meaningOf(eventsOf(protocol, frames))).toEqual(meaningOf(eventsOf(protocol, frames.map(padded))));
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });
});

test("a loop that ends within one chunk is still found", () => {
  const check = new ReplyCheck(readRequest(chat, {}), { repeated_chars: 1000, failing_calls: 6 }, true);
  const numbers = Array.from({ length: 200 }, (_, at) => at).join(" ");
  for (const event of eventsOf(chat, framesOf(chat, { text: "again ".repeat(400) + numbers }))) check.push(event);
  expect(check.runsAway).toBe(true);
});
