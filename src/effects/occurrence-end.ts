import { change } from "./change.ts";
import type { Locked } from "./ledger.ts";
import { scopePrefix } from "./operation.ts";
import { readByPrefix } from "./rows.ts";
import { giveUpRuns } from "./runs-wanted.ts";

/** No retry of this occurrence is coming. */
export async function endOccurrence(ledger: Locked, occurrence: string): Promise<void> {
  await giveUpRuns(ledger, occurrence, "the new run did not make it");
  const operations = await readByPrefix(ledger.store, scopePrefix(occurrence));
  // A script was recorded for a retry's sake alone, so one that failed would otherwise stay open for ever.
  const scripts = operations.filter(
    ({ state, onlyPossible, review }) => state === "unknown" && onlyPossible && !review,
  );
  const set = { reason: "the script failed, and its job ended with no retry asking for it" };
  for (const script of scripts) await change(ledger, script, { transition: "abandon", set });
}
