// The full-length faults on two real gateways, stock and with clawmend, both on default settings. Takes 12 minutes.
import { setTimeout as sleep } from "node:timers/promises";
import { startStage } from "../e2e/support/stage.ts";
import { ANSWER, SOUND } from "../e2e/support/turns.ts";

const WARM_UP_TURNS = 8;
const THINKING_MS = 180_000;
const OUTAGE_MS = 600_000;

const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
const stallOnce = (at) => () => (_, earlier) => (earlier === at ? "no-answer" : SOUND);

/** Times count from the first faulty request, or from the provider's return, to the turn's end at the client. */
const CASES = [
  {
    name: "stall, pace known",
    model: "known",
    warmUp: WARM_UP_TURNS,
    script: stallOnce(WARM_UP_TURNS),
    target: "within 15 s",
    met: ({ tookMs }) => tookMs <= 15_000,
  },
  {
    name: "stall, pace unknown",
    model: "unknown",
    script: stallOnce(0),
    target: "within 60 s",
    met: ({ tookMs }) => tookMs <= 60_000,
  },
  {
    name: "reasoning, silent for 3 min",
    model: "thinker",
    script: () => () => (exchange) => sleep(THINKING_MS, undefined, { ref: false }).then(() => exchange.answer(SOUND)),
    target: "never cut off",
    // Only the first attempt can have answered this soon.
    met: ({ tookMs }) => tookMs < THINKING_MS + 30_000,
  },
  {
    name: "10 min of 503s",
    model: "outage",
    outageMs: OUTAGE_MS,
    script() {
      let endsAt = 0;
      return ({ at }) => {
        endsAt ||= at + OUTAGE_MS;
        return at < endsAt ? "status-503" : SOUND;
      };
    },
    target: "within 5 s of the return",
    met: ({ tookMs }) => tookMs <= OUTAGE_MS + 5000,
  },
];

// A `:cloud` id gets the timeouts of a cloud model, in OpenClaw and in the relay.
const RUNS = CASES.flatMap((fault) =>
  ["chat", "cron"].map((via) => ({ ...fault, via, ref: `mock/${fault.model}-${via}:cloud` })),
);

async function measure(stage, { ref, via, warmUp = 0, outageMs }) {
  const turn = await (via === "chat" ? stage.chat({ model: ref }) : stage.runJob({ model: ref }));
  const requests = stage.requestsTo(ref).slice(warmUp);
  const tookMs = turn.endedAt - requests[0].at;
  const answered = turn.ok && turn.text === ANSWER;
  const time = answered && outageMs ? `${seconds(tookMs - outageMs)} after the return` : `after ${seconds(tookMs)}`;
  return { answered, tookMs, summary: `${answered ? "answered" : "lost"} ${time}, ${requests.length} requests` };
}

async function runAll(relay) {
  const stage = await startStage({ relay, scripts: Object.fromEntries(RUNS.map((run) => [run.ref, run.script()])) });
  try {
    for (const { ref, warmUp = 0 } of RUNS) {
      for (let turn = 0; turn < warmUp; turn++) await stage.chat({ model: ref });
    }
    return await Promise.all(
      RUNS.map(async (run, index) => {
        // Apart, so that the gateway's own work on one turn is not counted against another.
        await sleep((RUNS.length - index) * 3000);
        const result = await measure(stage, run);
        console.error(`${relay ? "clawmend" : "stock"}: ${run.name}, ${run.via}: ${result.summary}`);
        return result;
      }),
    );
  } finally {
    await stage.close();
  }
}

const [stock, mended] = await Promise.all([runAll(undefined), runAll({})]);
console.log("| Fault | Via | Stock | With clawmend | Target |\n|---|---|---|---|---|");
for (const [index, { name, via, target, met }] of RUNS.entries()) {
  const passed = mended[index].answered && met(mended[index]);
  if (!passed) process.exitCode = 1;
  const cells = [name, via, stock[index].summary, mended[index].summary, `${target}: ${passed ? "met" : "MISSED"}`];
  console.log(`| ${cells.join(" | ")} |`);
}
