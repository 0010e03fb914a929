import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { RelayAction } from "../journal/event.ts";
import type { JsonObject } from "../protocols/json.ts";
import { PROTOCOLS } from "../protocols/protocols.ts";
import { ReplyReader } from "../protocols/reply-reader.ts";
import { READ_TOOL } from "./ask.ts";
import { FAULTS, type FaultName } from "./faults.ts";
import { OUTPUT_SCENARIOS } from "./output-scenarios.ts";
import { inOrder, type Script } from "./provider.ts";
import { demand, demandAnswer } from "./result.ts";
import type { Rig } from "./rig.ts";
import { WIRES } from "./wire/wires.ts";

export interface Scenario {
  name: string;
  script: Script;
  /** The relay's settings. They only shorten its clocks or choose the delivery. */
  settings?: object;
  /** The other sections of its `config.yaml`. */
  config?: object;
  /** As YAML, by name. */
  contracts?: Record<string, string>;
  /** The decision that must be in the journal afterwards. */
  fires: RelayAction;
  /** Throws if the client did not get what it should. May return a recovery time of its own. */
  run(rig: Rig): Promise<unknown>;
}

export const ANSWER = { text: "The notes say: buy milk." };
const STUCK_CALL = { name: READ_TOOL.name, argumentsText: '{"path":"missing.txt"}' };
const LEAKED_CALL = '<tool_call>\n{"name": "read", "arguments": {"path": "notes.txt"}}\n</tool_call>';
const OUTAGE_MS = 2500;
const WAITING_TURNS = 10;

async function demandLastAnswer(rig: Rig, model: string, body?: JsonObject): Promise<void> {
  demandAnswer(await rig.ask({ protocol: "chat", model, body }), rig.provider.exchanges.at(-1));
}

function survives(fault: FaultName): Scenario {
  return {
    name: fault,
    script: inOrder(fault, ANSWER),
    settings: { deliver: "whole", stall: FAULTS[fault].class === "stall" ? { timeout: "1s" } : {} },
    fires: "retry",
    run: (rig) =>
      Promise.all(
        PROTOCOLS.map(async ({ name: protocol }) => {
          const heard = await rig.ask({ protocol, model: protocol });
          // The first was the faulty one, which a relay that missed the fault also passes byte for byte.
          const [, ...sound] = rig.provider.exchanges.filter(({ model }) => model === protocol);
          demandAnswer(heard, sound.at(-1));
        }),
      ),
  };
}

/** The model says `written`, and the client must get `text` and a call to each of `tools`, with no second request. */
function repairs(name: string, written: string, text: string, tools: string[]): Scenario {
  return {
    name,
    script: inOrder({ text: written }),
    fires: "repair",
    async run(rig) {
      for (const protocol of PROTOCOLS) {
        const heard = { text: "", tools: new Set<string>() };
        const reader = new ReplyReader(protocol, (event) => {
          if (event.type === "text") heard.text += event.text;
          if (event.type === "tool-call" && event.name) heard.tools.add(event.name);
        });
        reader.push(Buffer.from((await rig.ask({ protocol: protocol.name, model: "m" })).text));
        const repaired = heard.text.trim() === text && [...heard.tools].join() === tools.join();
        demand(repaired, `the ${protocol.name} client did not get the repaired reply`);
      }
      demand(rig.provider.exchanges.length === PROTOCOLS.length, "a repair cost a second request");
    },
  };
}

function afterRounds(results: string[]): JsonObject {
  const { chat } = WIRES;
  return results.reduce((body, result) => chat.withExchange(body, STUCK_CALL, result), chat.request("Go", [READ_TOOL]));
}

export const SCENARIOS: readonly Scenario[] = [
  ...(Object.keys(FAULTS) as FaultName[]).map(survives),
  repairs("leaked-call-is-repaired", `Let me look at that.\n${LEAKED_CALL}`, "Let me look at that.", [READ_TOOL.name]),
  repairs("reasoning-tags-are-removed", `<think>Let me think it over.</think>\n${ANSWER.text}`, ANSWER.text, []),
  ...OUTPUT_SCENARIOS,
  {
    name: "outage",
    script: inOrder(ANSWER),
    fires: "retry",
    async run(rig) {
      await rig.provider.stop();
      const waitThrough = (): Promise<boolean> =>
        rig.ask({ protocol: "chat", model: "m" }).then(
          ({ status, broken }) => status === 200 && !broken,
          () => false,
        );
      const turns = Promise.all(Array.from({ length: WAITING_TURNS }, waitThrough));
      await sleep(OUTAGE_MS);
      await rig.provider.start();
      const backAt = performance.now();
      demand((await turns).every(Boolean), "a waiting turn was lost");
      const probes = (await rig.events()).filter(({ action, attempt }) => action === "retry" && attempt > 1);
      demand(probes.length < WAITING_TURNS, "the waiting turns did not share a probe");
      return performance.now() - backAt;
    },
  },
  {
    name: "stall-is-raced",
    script: inOrder("no-answer", ANSWER),
    settings: { stall: { race_after: "1s" } },
    fires: "race",
    run: (rig) => demandLastAnswer(rig, "m:cloud"),
  },
  {
    name: "slow-thinker-is-kept",
    script: inOrder((exchange) => sleep(2000).then(() => exchange.answer(ANSWER)), "no-answer"),
    settings: { stall: { race_after: "500ms" } },
    fires: "race",
    async run(rig) {
      demandAnswer(await rig.ask({ protocol: "chat", model: "m:cloud" }), rig.provider.exchanges[0]);
    },
  },
  {
    name: "retry-after-is-honoured",
    script: inOrder(
      (exchange) => exchange.refuse(429, "rate_limit_error", "Slow down", { "retry-after": "2" }),
      ANSWER,
    ),
    fires: "retry",
    async run(rig) {
      await demandLastAnswer(rig, "m");
      const [first, second] = rig.provider.exchanges;
      demand(first && second && second.at - first.at >= 1990, "the relay asked again too soon");
    },
  },
  {
    name: "bad-key-is-not-retried",
    script: inOrder((exchange) => exchange.refuse(401, "authentication_error", "Invalid API key")),
    fires: "pass",
    async run(rig) {
      const { status } = await rig.ask({ protocol: "chat", model: "m" });
      demand(status === 401 && rig.provider.exchanges.length === 1, "the 401 did not reach the client at once");
    },
  },
  {
    name: "live-half-answer-is-an-error",
    script: inOrder("eof-in-text"),
    fires: "break",
    async run(rig) {
      const { broken, text } = await rig.ask({ protocol: "chat", model: "m" });
      demand(broken && text.includes('"error"'), "half an answer ended cleanly");
    },
  },
  {
    name: "tool-loop-is-stopped",
    script: inOrder({ call: STUCK_CALL }),
    fires: "stop",
    async run(rig) {
      const polls = Array.from({ length: 30 }, (_, percent) => `Error: not there yet, ${percent}% copied`);
      await demandLastAnswer(rig, "m", afterRounds(polls));
      const body = afterRounds(Array(6).fill("Error: no such file"));
      const { status, text } = await rig.ask({ protocol: "chat", model: "m", body });
      demand(status === 400 && text.includes("runaway"), "the seventh identical failing call went through");
    },
  },
  {
    name: "hang-up-cancels",
    script: inOrder("keep-alives-only"),
    fires: "cancel",
    async run(rig) {
      const hangUp = new AbortController();
      let isWaiting = true;
      const asked = Promise.allSettled([rig.ask({ protocol: "chat", model: "m", signal: hangUp.signal })]).then(() => {
        isWaiting = false;
      });
      const { exchanges } = rig.provider;
      while (isWaiting && !exchanges[0]) await sleep(20);
      demand(exchanges[0], "the request never reached the provider");
      const closed = once(exchanges[0].response, "close");
      hangUp.abort();
      await Promise.all([asked, closed]);
    },
  },
];
