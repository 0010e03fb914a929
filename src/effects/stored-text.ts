import { redact } from "../journal/redact.ts";
import type { StoredResult } from "./operation.ts";

/** So much more than is kept is redacted, so that a secret at the cut is still recognised. */
export const MARGIN_CHARS = 8000;

export const LONGEST_LINE = 300;
export const LONGEST_CALL = 8000;
export const LONGEST_OUTPUT = 4 * 1024 * 1024;

/** Every text passes through here on its way into the ledger. */
export function storedText(text: string, longest: number): string {
  const redacted = redact(text.slice(0, longest + MARGIN_CHARS));
  return redacted.length > longest ? `${redacted.slice(0, longest).toWellFormed()}…` : redacted;
}

export function storedResult({ text, stderr, encoding, truncated }: StoredResult): StoredResult {
  const isCut = text.length > LONGEST_OUTPUT || (stderr?.length ?? 0) > LONGEST_OUTPUT;
  const keep = (output: string): string =>
    redact(output.slice(0, LONGEST_OUTPUT + MARGIN_CHARS)).slice(0, isCut ? LONGEST_OUTPUT : undefined);
  return { text: keep(text), stderr: stderr && keep(stderr), encoding, truncated: truncated || isCut || undefined };
}
