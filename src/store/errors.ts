import { UsageError } from "../config/usage-error.ts";

/** The server cannot be reached, or has stopped answering. */
export class Outage extends Error {
  override name = "Outage";
}

/** The commit was sent and no answer came, so what it wrote may be there. Nothing may write it again. */
export class CommitInDoubt extends Outage {
  override name = "CommitInDoubt";
}

export function cannotOpen(name: string, error: unknown): Error {
  if (error instanceof Outage || error instanceof UsageError) return error;
  return new Error(`The database ${name} cannot be opened: ${(error as Error).message}`, { cause: error });
}

/** What the triggers of a SQLite store answer to every write, once `store move` has taken its rows. */
export const MOVED = "this store has moved to PostgreSQL";

export function hasMoved(error: unknown): boolean {
  return (error as Error).message?.includes(MOVED);
}
