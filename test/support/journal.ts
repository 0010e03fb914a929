import { createJournal } from "../../src/journal/journal.ts";
import { simulatedLedger } from "./ledger.ts";

/** A real ledger, with a short way to journal events. What an event leaves out is that of a sound answer. */
export async function journalRig() {
  const ledger = await simulatedLedger();
  const journal = createJournal({ get: async () => ledger.store }, (message) => {
    throw new Error(message);
  });
  return Object.assign(ledger, {
    async write(...events) {
      const sound = { at: Date.now(), part: "relay", run: "run", model: "a/m", action: "answer", attempt: 1 };
      for (const event of events) journal.record({ ...sound, ...event });
      await journal.flush();
    },
  });
}

/** Every row of every table of a SQLite store, as it is stored. */
export async function rawRows(store) {
  const tables = await store.introspection.getTables();
  const read = async ({ name }) => [name, JSON.stringify(await store.selectFrom(name).selectAll().execute())];
  return Object.fromEntries(await Promise.all(tables.map(read)));
}

export function countingQueries(store) {
  const counting = { count: 0 };
  const transformResult = async ({ result }) => ++counting.count && result;
  return Object.assign(counting, { store: store.withPlugin({ transformQuery: ({ node }) => node, transformResult }) });
}
