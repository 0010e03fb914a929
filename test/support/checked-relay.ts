import { hash, randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { parseConfig } from "../../src/config/load.ts";
import { relayOrigin, writeRoutes } from "../../src/config/routes.ts";
import { ask } from "../../src/drill/ask.ts";
import { startProvider } from "../../src/drill/provider.ts";
import { WIRES } from "../../src/drill/wire/wires.ts";
import { readJournal } from "../../src/journal/read.ts";
import { ToolCalls } from "../../src/output/tool-calls.ts";
import { PROTOCOLS } from "../../src/protocols/protocols.ts";
import { ReplyReader } from "../../src/protocols/reply-reader.ts";
import { startRelay } from "../../src/relay/server.ts";
import { listItems } from "../../src/review/queue.ts";
import { saveRunFacts } from "../../src/store/runs.ts";
import { openStore } from "../../src/store/store.ts";
import { temporaryHome } from "./cli.ts";

export const KEY = "Bearer the-clients-key";
export const WRITE_TOOL = {
  name: "write",
  description: "Write a file",
  parameters: { type: "object", properties: { path: { type: "string" }, content: { type: "string" } } },
};

function replyIn(protocol, { text: bytes }) {
  const [reply, calls] = [{ text: "" }, new ToolCalls()];
  const reader = new ReplyReader(
    PROTOCOLS.find(({ name }) => name === protocol),
    (event) => {
      if (event.type === "text") reply.text += event.text;
      if (event.type === "tool-call") calls.push(event);
    },
  );
  reader.push(Buffer.from(bytes));
  reader.end();
  return { ...reply, calls: calls.all.map(({ argumentsText }) => JSON.parse(argumentsText)) };
}

/**
 * A relay with contracts, before two simulated providers that `script` plays: `p`, and `other`.
 * `config` and each contract are YAML, in which OTHER stands for the second provider's address.
 */
export async function checkedRelay(script, { contracts = {}, config = "", home = temporaryHome() } = {}) {
  const [provider, other] = await Promise.all([startProvider(script), startProvider(script)]);
  const filled = (text) => text.replaceAll("OTHER", `${other.origin}/v1`);
  mkdirSync(join(home, "contracts"), { recursive: true });
  for (const [name, text] of Object.entries(contracts))
    writeFileSync(join(home, `contracts/${name}.yaml`), filled(text));
  writeRoutes(home, [
    { id: "p", provider: "p", upstream: provider.origin },
    { id: "other", provider: "other", upstream: other.origin },
  ]);
  const settings = parseConfig(filled(config), "config.yaml");
  const warn = (message) => {
    throw new Error(message);
  };
  const start = () => startRelay({ home, port: 0, config: () => settings, upstream: new URL(provider.origin), warn });
  let relay = await start();
  const store = await openStore(home);
  onTestFinished(() => Promise.all([relay.close(), provider.stop(), other.stop(), store.destroy()]));

  async function send(
    base,
    { protocol = "chat", model = "m", prompt = "Write the plan.", tools = [WRITE_TOOL], ...rest },
  ) {
    const body = { ...WIRES[protocol].request(prompt, tools), ...rest.body };
    const headers = { authorization: KEY, ...rest.headers };
    const heard = await ask(relayOrigin(relay.port) + base, { ...rest, protocol, model, body, headers });
    return { ...heard, reply: heard.status === 200 ? replyIn(protocol, heard) : undefined };
  }
  const events = () => relay.flush().then(() => readJournal(store, { limit: 10_000 }));

  return {
    home,
    origin: relayOrigin(relay.port),
    /** On another port than `origin`. */
    async restart() {
      await relay.close();
      relay = await start();
    },
    store,
    provider,
    other,
    events,
    ask: (question = {}) => send("", question),
    /** A run of OpenClaw's. Its function sends one request, to `provider/model`. As in a job, each model has its own trace. */
    openClawRun(facts) {
      const runId = randomUUID();
      const defaults = { runId, agent: "main", unattended: false, candidates: ["p/m"], providersWithSpareKey: [] };
      return async (ref = "p/m", { describedAfterMs, ...question } = {}) => {
        const traceId = hash("md5", runId + ref);
        const describe = () => saveRunFacts(store, traceId, { ...defaults, ...facts });
        const headers = { traceparent: `00-${traceId}-0123456789abcdef-01` };
        const described = describedAfterMs ? sleep(describedAfterMs).then(describe) : await describe();
        const heard = await send(`/r/${ref.split("/")[0]}`, { model: ref.split("/")[1], headers, ...question });
        await described;
        return heard;
      };
    },
    actions: async () => (await events()).map(({ action }) => action),
    models: () => provider.exchanges.map(({ model }) => model),
    inReview: () => listItems(store, "open", 100),
  };
}
