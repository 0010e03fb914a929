import { countOperations } from "../effects/rows.ts";
import { NO_TRAFFIC, readTraffic, type Traffic } from "../journal/statistics/traffic.ts";
import { countOpenItems } from "../review/queue.ts";
import { tryCommit } from "../status/try-commit.ts";
import { openSwept, type SweptLedger } from "./open-ledger.ts";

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

export async function storeStatus(home: string): Promise<StoreStatus> {
  try {
    await using ledger = await openSwept(home);
    if (!ledger) return { traffic: NO_TRAFFIC, counts: { unknown: 0, inFlight: 0, inReview: 0 } };
    const { store } = ledger;
    const traffic = await readTraffic(store);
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
