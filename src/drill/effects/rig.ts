import { configSchema } from "../../config/schema.ts";
import { answerItem } from "../../effects/answer.ts";
import { lookWith } from "../../effects/background.ts";
import { passGate, type Verdict } from "../../effects/gate/gate.ts";
import { openLedger } from "../../effects/ledger.ts";
import { readOutcome } from "../../effects/outcome/outcome.ts";
import { recognise } from "../../effects/recognise/recognise.ts";
import { reconcile } from "../../effects/reconcile.ts";
import { settle } from "../../effects/settle.ts";
import { sweep } from "../../effects/upkeep.ts";
import type { Write } from "../../effects/write.ts";
import type { AnyEvent } from "../../journal/event.ts";
import { readEvents } from "../../journal/read.ts";
import { listItems } from "../../review/queue.ts";
import { type ProcessId, thisProcess } from "../../system/processes.ts";
import { demand } from "../result.ts";
import { startSandbox, type Treatment } from "../sandbox.ts";
import { scratchHome } from "../scratch-home.ts";
import { startSender } from "./sender.ts";

const PATH = "/orders";
const ALL = Number.MAX_SAFE_INTEGER;

export interface Service {
  treatments: [Treatment, ...Treatment[]];
  /** What it offers a client that got no answer. */
  offers?: "lookup" | "replay";
}

export interface JobRun {
  text?: string;
  /** The first, unless given. Runs of one occurrence are its retries. */
  occurrence?: number;
  /** Once the request has arrived, the call is cut off; or its process dies, and nothing reports on it. */
  ends?: "timeout" | "kill";
}

/** The real ledger between a cron job's tool call and the sandbox endpoint, in a home of its own. */
export interface EffectsRig extends AsyncDisposable {
  /** One run of a job that posts an order. */
  runJob(run?: JobRun): Promise<void>;
  /** One round of what `serve` does. */
  lookUp(): Promise<void>;
  approveAll(): Promise<void>;
  writes(): number;
  events(): Promise<AnyEvent[]>;
}

/** `settings` is laid over the `effects` section of its `config.yaml`. */
export async function startEffectsRig({ treatments, offers }: Service, settings: object = {}): Promise<EffectsRig> {
  await using parts = new AsyncDisposableStack();
  const home = scratchHome(parts);
  const ledger = parts.use(await openLedger(home));
  const sandbox = parts.use(await startSandbox());
  const stopping = parts.adopt(new AbortController(), (controller) => controller.abort());
  const url = sandbox.origin + PATH;
  sandbox.treat(PATH, ...treatments);
  if (offers === "replay") sandbox.honourKeys(PATH);
  const offered = {
    lookup: { key_header: "Idempotency-Key", lookup: { url: `${url}?key={key}`, proves_absence: true } },
    replay: { key_lifetime: "24h" },
  };
  const rules = offers ? [{ url, ...offered[offers] }] : [];
  const { effects: config } = configSchema.parse({ effects: { settle: "0s", rules, ...settings } });
  let [runs, requests] = [0, 0];

  async function gate(writes: Write[], occurrence: number, process: ProcessId): Promise<Verdict> {
    if (!config.guard) return { go: true, permits: [] };
    const scope = { id: `job:drill:${occurrence}`, pass: `run ${++runs}`, task: "the drill", language: "en" } as const;
    return passGate(ledger, { scope, writes, holder: { process } }, config, 0);
  }

  async function runJob({ text = "One lamp", occurrence = 1, ends }: JobRun = {}): Promise<void> {
    const body = JSON.stringify({ text });
    const call = { tool: "exec", params: { command: `curl --fail --json '${body}' ${url}` } };
    const writes = recognise(call, { rules: config.rules, cwd: home, env: {}, mayRewrite: true })?.writes;
    demand(writes?.[0], "the call was not recognised as a write");
    await using doomed = ends === "kill" ? startSender(stopping.signal) : undefined;
    const verdict = await gate(writes, occurrence, doomed?.process ?? thisProcess());
    if (!verdict.go) return;

    const [permit] = verdict.permits;
    await using sender = doomed ?? startSender(stopping.signal);
    const key: Record<string, string> = permit && writes[0].key ? { "idempotency-key": permit.key } : {};
    const ended = sender.send({ url, headers: { "content-type": "application/json", ...key }, body });
    await Promise.race([sandbox.received(PATH, ++requests), ended]);
    if (ends) sender.kill();
    const result = await ended;
    if (!permit?.ticket || ends === "kill") return;
    await settle(ledger, permit.ticket, {
      outcome: readOutcome(writes[0].signs, result),
      result: { text: result.output },
    });
  }

  const started = parts.move();
  return {
    runJob,
    async lookUp() {
      for (const { id } of await sweep(ledger)) await reconcile(ledger, id, { look: lookWith(() => config) });
    },
    async approveAll() {
      for (const { id } of await listItems(ledger.store, "open", ALL))
        await answerItem(ledger, id, "approved", "drill");
    },
    writes: () => sandbox.writes(PATH).length,
    events: () => readEvents(ledger.store, { limit: ALL }),
    [Symbol.asyncDispose]: () => started.disposeAsync(),
  };
}
