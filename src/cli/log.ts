import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { findHome } from "../config/home.ts";
import { formatEvent } from "../journal/format.ts";
import { readJournal, type StoredEvent } from "../journal/read.ts";
import { openStore, storePath } from "../store/store.ts";

export interface LogOptions {
  limit: number;
  run?: string;
  since?: number;
  follow?: boolean;
  json?: boolean;
}

const FOLLOW_EVERY_MS = 500;
const FOLLOW_BATCH = 100_000;

export async function log({ limit, run, since, follow, json }: LogOptions): Promise<void> {
  const home = findHome();
  process.stdout.on("error", () => process.exit());
  const store = follow || existsSync(storePath(home)) ? await openStore(home) : undefined;
  const events = store ? await readJournal(store, { limit, run, since: since && Date.now() - since }) : [];
  const print = (event: StoredEvent): void => console.log(json ? JSON.stringify(event) : formatEvent(event));

  if (json && !follow) console.log(JSON.stringify(events, null, 2));
  else if (events.length === 0 && !follow) console.log("The journal has no such events yet.");
  else events.forEach(print);

  for (let afterId = events.at(-1)?.id ?? 0, from = Date.now() - (since ?? Infinity); follow && store; ) {
    await sleep(FOLLOW_EVERY_MS);
    for (const event of await readJournal(store, { limit: FOLLOW_BATCH, run, afterId, since: Math.max(0, from) })) {
      print(event);
      afterId = event.id;
    }
  }
  await store?.destroy();
}
