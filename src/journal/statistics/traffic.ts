import { sql } from "kysely";
import { asObject, parseJson } from "../../protocols/json.ts";
import type { Store } from "../../store/store.ts";
import { nowOf } from "../../store/vantage.ts";
import { DAY_MS } from "../../system/time.ts";
import type { JournalEvent, RelayAction } from "../event.ts";
import { countEvent, DELIVERED, noCounts } from "./counts.ts";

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
  pluginSeen?: boolean;
}

export const NO_TRAFFIC: Traffic = {
  answered: 0,
  saved: 0,
  givenUp: 0,
  repaired: 0,
  rejected: 0,
  held: 0,
  extraTokens: 0,
};

const LATEST_OF_OPENCLAW = 10;
/** So that a journal of other clients' requests is not read to its start. */
const SEARCHED_EVENTS = 1000;

/** By the rules of the hourly totals, but from the events: it is exact to the moment, and needs no write. */
export async function readTraffic(store: Store): Promise<Traffic> {
  const groups = await likeEventsSince(store, nowOf(store) - DAY_MS);
  const counts = noCounts();
  for (const { action, attempt, cost, times, lastAt: at } of groups) {
    const detail = asObject(parseJson(cost ?? ""));
    countEvent(counts, { part: "relay", at, run: "", model: "", action, attempt, detail } as JournalEvent, times);
  }
  const timesOf = (wanted: RelayAction): number =>
    groups.reduce((sum, { action, times }) => (action === wanted ? sum + times : sum), 0);
  return {
    answered: counts.answered,
    saved: counts.saved,
    givenUp: counts.given_up,
    repaired: timesOf("repair"),
    rejected: timesOf("reject"),
    held: counts.held_outputs,
    extraTokens: counts.retry_tokens,
    lastAt: groups[0]?.lastAt,
    pluginSeen: await isPluginSeen(store),
  };
}

/** Whether the plugin had described any of OpenClaw's latest requests. Nothing if the last day has none. */
export async function isPluginSeen(store: Store): Promise<boolean | undefined> {
  const newest = relayEvents(store).select(["id", "at", "detail"]).orderBy("id", "desc").limit(SEARCHED_EVENTS);
  const latest = await store
    .selectFrom(newest.as("newest"))
    .select("detail")
    .where("at", ">=", nowOf(store) - DAY_MS)
    .where("detail", "like", '%"runKnown":%')
    .orderBy("id", "desc")
    .limit(LATEST_OF_OPENCLAW)
    .execute();
  return latest.length > 0 ? latest.some(({ detail }) => asObject(parseJson(detail ?? "")).runKnown) : undefined;
}

/** The database puts together the events that count alike, so that a busy day's are not all read. Latest first. */
function likeEventsSince(store: Store, since: number) {
  const cost = sql<string | null>`case when action not in (${sql.join(DELIVERED.map(sql.lit))}) then detail end`;
  return relayEvents(store)
    .where("at", ">=", since)
    .select(({ fn }) => [
      "action",
      "attempt",
      cost.as("cost"),
      fn.countAll<number>().as("times"),
      fn.max("at").as("lastAt"),
    ])
    .groupBy(["action", "attempt", "cost"])
    .orderBy("lastAt", "desc")
    .execute();
}

function relayEvents(store: Store) {
  return store.selectFrom("journal").where("part", "=", "relay");
}
