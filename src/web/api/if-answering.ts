import type { LazyLedger } from "../../effects/ledger.ts";
import { inTime } from "../../store/promptly.ts";
import type { Store } from "../../store/store.ts";

const PATIENCE_MS = 2000;

/** For a view that has something to show without the database. It rejects if that is broken or silent. */
export function ifAnswering<Result>(ledger: LazyLedger, read: (store: Store) => Promise<Result>): Promise<Result> {
  const reading = ledger.get().then(({ store }) => read(store));
  return inTime(reading, PATIENCE_MS);
}
