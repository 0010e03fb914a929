import type { EventDetail } from "../journal/event.ts";
import type { Attempt } from "./attempt.ts";
import type { UpstreamRequest } from "./upstream.ts";

const BYTES_PER_TOKEN = 4;

/** An attempt that the provider refused, or never began, costs nothing. */
export function costOf(attempt: Attempt, sent: UpstreamRequest): EventDetail["tokens"] {
  if (attempt.tokens) return attempt.tokens;
  if (attempt.check.progress === 0) return undefined;
  const { text, calls } = attempt.reply();
  const written = calls.reduce((bytes, call) => bytes + Buffer.byteLength(call.argumentsText), Buffer.byteLength(text));
  const tokens = (bytes: number): number => Math.ceil(bytes / BYTES_PER_TOKEN);
  return { input: tokens(sent.body?.length ?? 0), output: tokens(written), estimated: true };
}
