import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { relayOrigin } from "../config/routes.ts";
import { configSchema } from "../config/schema.ts";
import { readJournal, type StoredEvent } from "../journal/read.ts";
import { contractsFolder } from "../output/contracts/book.ts";
import { startRelay } from "../relay/server.ts";
import { openStore } from "../store/store.ts";
import { ask, type Heard, type Question } from "./ask.ts";
import { type Provider, type Script, startProvider } from "./provider.ts";
import { scratchHome } from "./scratch-home.ts";

/** The real relay in front of a simulated provider, in a home of its own. */
export interface Rig extends AsyncDisposable {
  home: string;
  origin: string;
  provider: Provider;
  ask(question: Question): Promise<Heard>;
  /** The journal, with all that has been decided so far. */
  events(): Promise<StoredEvent[]>;
}

/** `settings` is the `relay` section of a `config.yaml`, and `others` its other sections. */
export async function startRig(
  script: Script,
  settings: object = {},
  others: object = {},
  contracts: Record<string, string> = {},
): Promise<Rig> {
  await using parts = new AsyncDisposableStack();
  const home = scratchHome(parts);
  for (const [name, text] of Object.entries(contracts)) {
    mkdirSync(contractsFolder(home), { recursive: true });
    writeFileSync(join(contractsFolder(home), `${name}.yaml`), text);
  }
  const provider = parts.use(await startProvider(script));
  const config = configSchema.parse({ relay: settings, ...others });
  const upstream = new URL(`${provider.origin}/v1`);
  const relay = await startRelay({ home, port: 0, config: () => config, upstream, warn: console.error });
  parts.defer(() => relay.close());
  const store = parts.use(await openStore(home));
  const origin = relayOrigin(relay.port);
  const started = parts.move();
  return {
    home,
    origin,
    provider,
    ask: (question) => ask(origin, question),
    async events() {
      await relay.flush();
      return readJournal(store, { limit: Number.MAX_SAFE_INTEGER });
    },
    [Symbol.asyncDispose]: () => started.disposeAsync(),
  };
}
