import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { relayOrigin } from "../config/routes.ts";
import { configSchema } from "../config/schema.ts";
import { readJournal, type StoredEvent } from "../journal/read.ts";
import { contractsFolder } from "../output/contracts/book.ts";
import { startRelay } from "../relay/server.ts";
import { keepPrivate } from "../store/location.ts";
import { openStore } from "../store/store.ts";
import { ask, type Heard, type Question } from "./ask.ts";
import { type Provider, type Script, startProvider } from "./provider.ts";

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
  const home = mkdtempSync(join(tmpdir(), "clawmend-drill-"));
  keepPrivate(home);
  for (const [name, text] of Object.entries(contracts)) {
    mkdirSync(contractsFolder(home), { recursive: true });
    writeFileSync(join(contractsFolder(home), `${name}.yaml`), text);
  }
  const provider = await startProvider(script);
  const config = configSchema.parse({ relay: settings, ...others });
  const upstream = new URL(`${provider.origin}/v1`);
  const relay = await startRelay({ home, port: 0, config: () => config, upstream, warn: console.error });
  const store = await openStore(home);
  const origin = relayOrigin(relay.port);
  return {
    home,
    origin,
    provider,
    ask: (question) => ask(origin, question),
    async events() {
      await relay.flush();
      return readJournal(store, { limit: Number.MAX_SAFE_INTEGER });
    },
    async [Symbol.asyncDispose]() {
      await Promise.all([relay.close(), provider.stop(), store.destroy()]);
      rmSync(home, { recursive: true, force: true });
    },
  };
}
