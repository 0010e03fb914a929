export const SQLITE_BUSY = 5;

/** The low byte is the primary code, of which "busy while recovering" is a variant. */
export function isBusy(error: unknown): boolean {
  const { errcode = 0 } = ((error as Error).cause ?? error) as { errcode?: number };
  return (errcode & 0xff) === SQLITE_BUSY;
}
