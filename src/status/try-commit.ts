import { atomically, type Ledger } from "../effects/ledger.ts";
import { saveRunNote } from "../store/runs.ts";

/** Only a real commit shows a full disk, or a lock that is never let go. */
export function tryCommit(ledger: Ledger): Promise<void> {
  return atomically(ledger, ({ store }) => saveRunNote(store, "status:written", true));
}
