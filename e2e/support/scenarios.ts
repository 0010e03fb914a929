import { setTimeout as sleep } from "node:timers/promises";
import { inOrder } from "../../src/drill/provider.ts";
import { ANSWER, SOUND } from "./turns.ts";

export const PRIMARY = "mock/primary:cloud";
export const FALLBACK = "backup/fallback:cloud";
export const FOUR_APIS = ["mock", "responses", "messages", "ollamalike"];

const LEAKED_CALL = {
  text: 'Let me look at that.\n<tool_call>\n{"name": "exec", "arguments": {"command": "echo ran-$((6 * 7))"}}\n</tool_call>',
};

export function exec(command) {
  return { call: { name: "exec", argumentsText: JSON.stringify({ command }) } };
}

export function requestsOf(stage, ref, marker) {
  return stage.requestsTo(ref).filter(({ text }) => text.includes(marker));
}

/** Slow enough for a preview to show before the end. */
async function answerSlowly(exchange) {
  const { opening, content, closing } = exchange.frames({ text: `${ANSWER} `.repeat(8), pieceLength: 74 });
  await exchange.write(opening);
  for (const frame of content) await exchange.write([frame]).then(() => sleep(1200));
  exchange.response.end(closing.join(""));
}

/** The faults that both gateways meet. Each `outage` model fails for as long as `outage.on` is set. */
export function sharedScripts(outage) {
  return {
    "mock/stall:cloud": inOrder("no-answer", SOUND),
    "mock/outage:cloud": () => (outage.on ? "status-503" : SOUND),
    // The first turn shows the relay that this provider sends finish reasons.
    "mock/truncated:cloud": inOrder(SOUND, "no-finish-reason", SOUND),
    "mock/dropped-call:cloud": ({ text }) => (text.includes("ran-42") ? SOUND : LEAKED_CALL),
    "mock/loop:cloud": () => ({ call: { name: "exec", argumentsText: '{"wrong": 1}' } }),
  };
}

/** Those that only the gateway with clawmend meets. */
export function mendedScripts(outage) {
  const down = () => "status-503";
  return {
    ...sharedScripts(outage),
    [PRIMARY]: ({ text }) =>
      text.includes("case:tool") && !text.includes("ran-42") ? exec(APPEND_LINE) : "status-503",
    [FALLBACK]: () => SOUND,
    "mock/sound:cloud": () => SOUND,
    "mock/slow:cloud": () => answerSlowly,
    "mock/pinned:cloud": (_, earlier) => (earlier < 5 ? "status-503" : SOUND),
    "mock/killed:cloud": inOrder("headers-then-silence", SOUND),
    "mock/job-outage:cloud": () => (outage.on ? "status-503" : SOUND),
    "mock/job-deadline:cloud": down,
    "mock/job-fallback:cloud": down,
    "mock/job-loop:cloud": () => "endless-repetition",
    "mock/job-draft:cloud": inOrder("cut-in-text", SOUND),
    "mock/blocks:cloud": inOrder(cutAfterParagraphs, SOUND),
    "mock/repeats:cloud": () => "endless-repetition",
    "mock/mute:cloud": () => "empty-reply",
    "late/sound:cloud": () => SOUND,
    ...Object.fromEntries(
      FOUR_APIS.flatMap((api) => [
        [`${api}/shaky:cloud`, inOrder("status-529", "cut-in-call", "error-in-text", SOUND)],
        [`${api}/hopeless:cloud`, () => "call-as-text"],
      ]),
    ),
  };
}

const APPEND_LINE = "echo once >> lines.txt; echo ran-$((6 * 7))";

async function cutAfterParagraphs(exchange) {
  const paragraphs = Array.from({ length: 60 }, (_, index) => `Draft paragraph ${index} of an answer that is cut.\n\n`);
  await exchange.answerPartly({ text: paragraphs.join("") });
  await sleep(3000);
  exchange.response.destroy();
}
