import { setTimeout as sleep } from "node:timers/promises";
import { findHome } from "../config/home.ts";
import { findOperation } from "../effects/resolve.ts";
import type { AnyEvent } from "../journal/event.ts";
import { formatEvent } from "../journal/format.ts";
import { printableJson } from "../journal/one-line.ts";
import { type EventQuery, readEvents } from "../journal/read.ts";
import { Outage } from "../store/errors.ts";
import { createLazyStore } from "../store/lazy-store.ts";
import { findDatabase } from "../store/location.ts";
import { hasStore, type Store } from "../store/store.ts";
import { storeToRead } from "./open-ledger.ts";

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
  const parts = drill ? (["drill"] as const) : (["relay", "effects", "guard", "review", "healer"] as const);
  const query: EventQuery = { limit, run, parts, since: since && Date.now() - since };
  const print = (event: AnyEvent): void => console.log(json ? printableJson(event) : formatEvent(event));
  if (follow) return followJournal(home, query, print);

  const events = hasStore(home) ? await newestEvents(home, query) : [];
  if (json) console.log(printableJson(events, 2));
  else if (events.length === 0) console.log(`The journal in ${home} has no such events yet.`);
  else events.forEach(print);
}

/** A drill's hundreds of lines would bury the real ones, so they show unasked only where there are none. */
async function newestEvents(home: string, query: EventQuery): Promise<AnyEvent[]> {
  await using store = await storeToRead(home);
  const events = await readEvents(store, await withWholeId(store, query));
  return events.length > 0 ? events : await readEvents(store, { ...query, parts: ["drill"] });
}

async function followJournal(home: string, first: EventQuery, print: (event: AnyEvent) => void): Promise<never> {
  const shared = findDatabase(home) && createLazyStore(home);
  let isDown = false;
  for (let query = first; ; await sleep(FOLLOW_EVERY_MS)) {
    try {
      // A file is opened anew each time, since one that was opened only to read may never show what is added.
      await using file = shared ? undefined : await storeToRead(home);
      const store = file ?? ((await shared?.get()) as Store);
      const events = await readEvents(store, await withWholeId(store, query));
      events.forEach(print);
      query = { ...query, limit: FOLLOW_BATCH, afterId: events.at(-1)?.id ?? query.afterId };
      isDown = false;
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      if (!isDown) console.error(error.message);
      isDown = true;
    }
  }
}

/** For an operation's id, short id or key. The mere start of an id is left alone, since it may be a relay run's too. */
async function withWholeId(store: Store, query: EventQuery): Promise<EventQuery> {
  const { run = "" } = query;
  const id = run && (await findOperation(store, run).catch(() => undefined))?.id;
  return id && (id === run || !id.startsWith(run)) ? { ...query, run: id, exact: true } : query;
}
