import { type Ledger, openLedger } from "../ledger.ts";

interface Shared {
  opening: ReturnType<typeof openLedger>;
  users: number;
}

const open = new Map<string, Shared>();

/** Calls in one process share a connection: a thousand of them would otherwise open a thousand, and poll for the lock. */
export async function withLedger<Result>(home: string, work: (ledger: Ledger) => Promise<Result>): Promise<Result> {
  const shared = open.get(home) ?? { opening: openLedger(home, { binds: true }), users: 0 };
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
