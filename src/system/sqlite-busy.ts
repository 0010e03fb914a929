export const SQLITE_BUSY = 5;
const POSTGRES_LOCK_TIMEOUT = "55P03";

/** The low byte is the primary code, of which "busy while recovering" is a variant. */
export function isBusy(error: unknown): boolean {
  const { errcode = 0, code } = ((error as Error).cause ?? error) as { errcode?: number; code?: string };
  return (errcode & 0xff) === SQLITE_BUSY || code === POSTGRES_LOCK_TIMEOUT;
}
