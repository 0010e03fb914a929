import { atomically } from "../effects/ledger.ts";
import { DAY_MS } from "../effects/prune.ts";
import { countOperations } from "../effects/rows.ts";
import { type JournalEvent, type RelayAction, tokensOf } from "../journal/event.ts";
import { readJournal } from "../journal/read.ts";
import { countOpenItems } from "../review/queue.ts";
import { saveRunNote } from "../store/runs.ts";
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

const MOST_EVENTS = 200_000;
const LATEST_REQUESTS = 10;

export async function storeStatus(home: string): Promise<StoreStatus> {
  try {
    await using ledger = await openSwept(home);
    if (!ledger) return { traffic: summarize([]), counts: { unknown: 0, inFlight: 0, inReview: 0 } };
    const { store } = ledger;
    const events = await readJournal(store, { part: "relay", since: ledger.now() - DAY_MS, limit: MOST_EVENTS });
    const counts = {
      unknown: await countOperations(store, ["unknown", "reconciling"]),
      inFlight: await countOperations(store, ["attempted"]),
      inReview: await countOpenItems(store),
    };
    return { traffic: summarize(events), counts, writeError: ledger.writeError ?? (await tryWriting(ledger)) };
  } catch (error) {
    return { writeError: (error as Error).message };
  }
}

/** Only a real commit shows a full disk, or a lock that is never let go. */
function tryWriting(ledger: SweptLedger): Promise<string | undefined> {
  return atomically(ledger, ({ store }) => saveRunNote(store, "status:written", true)).then(
    () => undefined,
    (error: Error) => error.message,
  );
}

function summarize(events: JournalEvent[]): Traffic {
  const answers = events.filter(({ action }) => action === "answer");
  const count = (wanted: RelayAction): number => events.filter(({ action }) => action === wanted).length;
  const latest = events.flatMap(({ detail }) => detail?.runKnown ?? []).slice(-LATEST_REQUESTS);
  return {
    answered: answers.length,
    saved: answers.filter(({ attempt }) => attempt > 1).length,
    givenUp: count("give_up"),
    repaired: count("repair"),
    rejected: count("reject"),
    held: count("review"),
    extraTokens: events.reduce(
      (sum, event) => sum + (["answer", "pass"].includes(event.action) ? 0 : tokensOf(event.detail)),
      0,
    ),
    lastAt: events.at(-1)?.at,
    pluginSeen: latest.length > 0 ? latest.includes(true) : undefined,
  };
}
