import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { findHome } from "../config/home.ts";
import { formatEvent } from "../journal/format.ts";
import { type JournalQuery, readJournal, type StoredEvent } from "../journal/read.ts";
import { openStore, type Store, storePath } from "../store/store.ts";

export interface LogOptions {
  limit: number;
  run?: string;
  since?: number;
  drill?: boolean;
  follow?: boolean;
  json?: boolean;
}

const FOLLOW_EVERY_MS = 500;
const FOLLOW_BATCH = 100_000;

export async function log({ limit, run, since, drill, follow, json }: LogOptions): Promise<void> {
  const home = findHome();
  process.stdout.on("error", () => process.exit());
  const query: JournalQuery = { limit, run, part: drill ? "drill" : "relay", since: since && Date.now() - since };
  const print = (event: StoredEvent): void => console.log(json ? JSON.stringify(event) : formatEvent(event));
  if (follow) return followJournal(await openStore(home), query, print);

  const events = existsSync(storePath(home)) ? await newestEvents(home, query) : [];
  if (json) console.log(JSON.stringify(events, null, 2));
  else if (events.length === 0) console.log(`The journal in ${home} has no such events yet.`);
  else events.forEach(print);
}

/** A drill's hundreds of lines would bury the real ones, so they show unasked only where there are none. */
async function newestEvents(home: string, query: JournalQuery): Promise<StoredEvent[]> {
  await using store = await openStore(home);
  const events = await readJournal(store, query);
  return events.length > 0 ? events : await readJournal(store, { ...query, part: "drill" });
}

async function followJournal(store: Store, first: JournalQuery, print: (event: StoredEvent) => void): Promise<never> {
  for (let query = first; ; await sleep(FOLLOW_EVERY_MS)) {
    const events = await readJournal(store, query);
    events.forEach(print);
    query = { ...query, limit: FOLLOW_BATCH, afterId: events.at(-1)?.id ?? query.afterId };
  }
}
