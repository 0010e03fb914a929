import type { LazyLedger } from "../../effects/ledger.ts";
import { promptly } from "../../store/promptly.ts";
import type { Store } from "../../store/store.ts";

const PATIENCE_MS = 2000;

/** For a view that has something to show without the database. It rejects if that is broken or silent. */
export async function ifAnswering<Result extends object>(
  ledger: LazyLedger,
  read: (store: Store) => Promise<Result>,
): Promise<Result> {
  const result = await promptly(
    ledger.get().then(({ store }) => read(store)),
    PATIENCE_MS,
  );
  if (!result) throw new Error("the database does not answer");
  return result;
}
