import { sql } from "kysely";
import { countOperations } from "../effects/rows.ts";
import { type EventDetail, type RelayAction, tokensOf } from "../journal/event.ts";
import { asObject, parseJson } from "../protocols/json.ts";
import { countOpenItems } from "../review/queue.ts";
import { tryCommit } from "../status/try-commit.ts";
import type { Store } from "../store/store.ts";
import { DAY_MS } from "../system/time.ts";
import { openSwept, type SweptLedger } from "./open-ledger.ts";

/** The last 24 hours, for every install that shares the relay. Drills are left out. */
export interface Traffic {
  answered: number;
  /** Answered after a failed attempt. */
  saved: number;
  givenUp: number;
  /** Replies that were repaired in place, outputs that broke a contract, and those of them that went to review. */
  repaired: number;
  rejected: number;
  held: number;
  /** What all attempts cost but those that were delivered. */
  extraTokens: number;
  lastAt?: number;
  /** Whether the plugin had described any of OpenClaw's latest requests. Absent if there are none. */
  pluginSeen?: boolean;
}

export interface EffectCounts {
  unknown: number;
  inFlight: number;
  inReview: number;
}

/** With no traffic and no counts, the store cannot even be read. */
export interface StoreStatus {
  traffic?: Traffic;
  counts?: EffectCounts;
  writeError?: string;
}

const NO_TRAFFIC: Traffic = { answered: 0, saved: 0, givenUp: 0, repaired: 0, rejected: 0, held: 0, extraTokens: 0 };
const LATEST_REQUESTS = 10;

export async function storeStatus(home: string): Promise<StoreStatus> {
  try {
    await using ledger = await openSwept(home);
    if (!ledger) return { traffic: NO_TRAFFIC, counts: { unknown: 0, inFlight: 0, inReview: 0 } };
    const { store } = ledger;
    const traffic = await trafficSince(store, ledger.now() - DAY_MS);
    const counts = {
      unknown: await countOperations(store, ["unknown", "reconciling"]),
      inFlight: await countOperations(store, ["attempted"]),
      inReview: await countOpenItems(store),
    };
    return { traffic, counts, writeError: ledger.writeError ?? (await tryWriting(ledger)) };
  } catch (error) {
    return { writeError: (error as Error).message };
  }
}

function tryWriting(ledger: SweptLedger): Promise<string | undefined> {
  return tryCommit(ledger).then(
    () => undefined,
    (error: Error) => error.message,
  );
}

/** The database does the counting, so that a busy day's events are not all read. */
async function trafficSince(store: Store, since: number): Promise<Traffic> {
  const recent = store.selectFrom("journal").where("part", "=", "relay").where("at", ">=", since);
  const groups = await recent
    .select(({ fn }) => [
      "action",
      fn.countAll<number>().as("count"),
      sql<number>`count(*) filter (where attempt > 1)`.as("retried"),
      fn.min("id").as("first"),
      fn.max("at").as("lastAt"),
    ])
    .groupBy("action")
    .execute();
  if (groups.length === 0) return NO_TRAFFIC;
  const of = (wanted: RelayAction) => groups.find(({ action }) => action === wanted) ?? { count: 0, retried: 0 };
  const details = recent.select("detail").where("id", ">=", Math.min(...groups.map(({ first }) => Number(first))));
  const read = async (query: typeof details): Promise<EventDetail[]> =>
    (await query.execute()).map(({ detail }) => asObject(parseJson(detail ?? "")) as EventDetail);
  const undelivered = await read(details.where("action", "not in", ["answer", "pass"]));
  const latest = await read(
    details.where("detail", "like", '%"runKnown":%').orderBy("id", "desc").limit(LATEST_REQUESTS),
  );
  return {
    answered: of("answer").count,
    saved: of("answer").retried,
    givenUp: of("give_up").count,
    repaired: of("repair").count,
    rejected: of("reject").count,
    held: of("review").count,
    extraTokens: undelivered.reduce((sum, detail) => sum + tokensOf(detail), 0),
    lastAt: Math.max(...groups.map(({ lastAt }) => lastAt)),
    pluginSeen: latest.length > 0 ? latest.some(({ runKnown }) => runKnown) : undefined,
  };
}
