import { formatDuration } from "../config/duration.ts";
import type { JournalEvent } from "./event.ts";

const RUN_ID_SHOWN = 8;

export function formatEvent({
  at,
  part,
  run,
  model,
  class: cause,
  action,
  attempt,
  delayMs,
  detail = {},
}: JournalEvent): string {
  const fields = {
    run: run.slice(0, RUN_ID_SHOWN),
    model,
    class: cause,
    action,
    attempt,
    delay: delayMs === undefined ? undefined : formatDuration(delayMs).replace(" ", ""),
    status: detail.status,
    code: detail.code,
    tokens: detail.estimatedTokens && `~${detail.estimatedTokens}`,
  };
  const shown = Object.entries(fields).filter(([, value]) => value !== undefined);
  const line = `${new Date(at).toISOString()} ${part} ${shown.map(([name, value]) => `${name}=${value}`).join(" ")}`;
  // A model's name comes from a request, and must not steer the terminal or forge a line.
  return line.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, "?");
}
