// What OpenClaw 2026.9.6 runs although the request's tools do not describe it. Asking again for these would only cost.

import type { OfferedTool } from "../../protocols/request.ts";

const ALIASES = new Map([
  ["bash", "exec"],
  ["cron", "automations"],
]);

/** These rearrange their arguments before they check them. */
export const TOOLS_WITH_OTHER_SHAPES: ReadonlySet<string> = new Set([
  "edit",
  "sessions_send",
  "tool_call",
  "tool_describe",
]);

/** OpenClaw runs no tool that it lacks, and tells the model so for the one request that asking again would cost. */
export function isWellFormed(written: string): boolean {
  return /^[\w.-]{1,128}$/.test(written);
}

/** Tool search, in OpenClaw's directory mode and in other clients, runs a tool that the request leaves out. */
export function isFoundBySearch(written: string, tools: readonly OfferedTool[]): boolean {
  return isWellFormed(written) && tools.some(({ name }) => name.toLowerCase() === "tool_search");
}

export function openClawMayResolve(written: string, tools: readonly OfferedTool[]): boolean {
  const offers = (wanted: string | undefined): boolean => tools.some(({ name }) => name.toLowerCase() === wanted);
  const [head = ""] = written
    .slice(0, 256)
    .trim()
    .toLowerCase()
    .split(/["'<:]/);
  const last = head.split(/[./]/).at(-1) ?? "";
  const uncounted = last.replace(/^(?:functions?|tools?)[_-]?/, "").replace(/[_-]?\d+$/, "");
  return [last, uncounted].some((name) => offers(name) || offers(ALIASES.get(name)));
}
