// What each turn asks, is answered and suffers. All of it follows from the seed and the turn's number.
import { hash } from "node:crypto";
import { FAULTS } from "../../src/drill/faults.ts";
import { WIRES } from "../../src/drill/wire/wires.ts";

const PROTOCOLS = Object.keys(WIRES);
export const FAULT_NAMES = Object.keys(FAULTS);
const FAULT_SHARE = 0.3;
const HANG_UP_SHARE = 0.05;
const ENDINGS = ["买牛奶 🥛。", 'a "quote" and a \\.', "a < b, and `code`.", "two\n\nparagraphs.", "data: [DONE]."];

/** Sixteen numbers from 0 to 1. */
function dice(...names) {
  const bytes = hash("sha256", names.join(" "), "buffer");
  return Array.from({ length: 16 }, (_, index) => bytes.readUInt16BE(2 * index) / 65_536);
}

const pick = (list, die) => list[Math.floor(die * list.length)];

export function planTurn(seed, number) {
  const [protocol, stream, delivery, kind, ending, pieces, hangsUp, how, when, thinks, traced] = dice(seed, number);
  const mark = `[turn ${number}]`;
  const text = `${mark} says ${hash("md5", `${seed} ${number}`)}, then ${pick(ENDINGS, ending)}`;
  const call = { name: "read", argumentsText: JSON.stringify({ path: `${mark} 笔记.txt` }) };
  return {
    number,
    mark,
    protocol: pick(PROTOCOLS, protocol),
    stream: stream < 0.7,
    model: pick(["live", "whole"], delivery),
    traceId: traced < 0.8 ? hash("md5", `trace ${seed} ${number}`) : undefined,
    answer: {
      ...pick([{ text }, { text }, { text, call }, { call }], kind),
      reasoning: thinks < 0.2 ? "First, some thought." : undefined,
      pieceLength: 4 + Math.floor(pieces * 30),
    },
    hangUp: hangsUp < HANG_UP_SHARE ? { at: pick(["upload", "wait", "wait", "reply"], how), share: when } : undefined,
  };
}

export function faultOf(seed, number, attempt) {
  const [strikes, which] = dice(seed, number, attempt);
  return strikes < FAULT_SHARE ? pick(FAULT_NAMES, which) : undefined;
}

/** Answers that are sound on the wire, by the verdict that each must get. */
export const LIES = {
  foreign: (seed, { number }) => planTurn(seed, number + 1).answer,
  duplicated: (_, { answer }) => ({ ...answer, text: (answer.text ?? "") + (answer.text ?? "") }),
  cut: (_, { answer }) => ({ text: answer.text?.slice(0, 20) }),
  wrong: (_, { answer }) => ({ ...answer, text: answer.text?.replace("says", "said") }),
};
