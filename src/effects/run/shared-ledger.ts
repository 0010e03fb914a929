import { type Ledger, openLedger } from "../ledger.ts";

interface Shared {
  opening: ReturnType<typeof openLedger>;
  users: number;
}

const open = new Map<string, Shared>();

/** Calls in one process share a connection: SQLite would block the thread on a lock that this same thread holds. */
export async function withLedger<Result>(home: string, work: (ledger: Ledger) => Promise<Result>): Promise<Result> {
  const shared = open.get(home) ?? { opening: openLedger(home), users: 0 };
  open.set(home, shared);
  shared.users++;
  try {
    return await work(await shared.opening);
  } finally {
    if (--shared.users === 0) {
      open.delete(home);
      // Everything is committed by now, so a failure to close changes no result.
      await shared.opening.then((ledger) => ledger[Symbol.asyncDispose]()).catch(() => {});
    }
  }
}
