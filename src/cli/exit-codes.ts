import { UsageError } from "../config/usage-error.ts";

/** EX_TEMPFAIL of sysexits.h, for an operation that is unknown or in flight. */
export const TRY_LATER = 75;

export function exitCodeFor(error: unknown): number {
  return error instanceof UsageError ? 2 : 1;
}
