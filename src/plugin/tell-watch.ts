import { watchFolder } from "../healer/watch/folder.ts";
import { leaveNote, type Note } from "../healer/watch/inbox.ts";
import { redact } from "../journal/redact.ts";
import { asObject, asString } from "../protocols/json.ts";
import type { Background } from "./background.ts";
import type { PluginApi } from "./host.ts";

const LONGEST_ERROR = 4000;

export type TellWatch = (kind: Note["kind"], error: unknown) => void;

/** Leaves each failed spawn in the watchdog's inbox. Returns the way to leave other failures there. */
export function tellWatchOfFailures(api: PluginApi, home: string, background: Background): TellWatch {
  const tell: TellWatch = (kind, error) => {
    try {
      const text = redact(asString(error).slice(0, LONGEST_ERROR));
      leaveNote(watchFolder(home, api.runtime.state.resolveStateDir()), { kind, text });
    } catch (cause) {
      background.warn("tell its watchdog of a failure", cause);
    }
  };
  api.on("after_tool_call", ({ toolName, result, error }) => {
    if (toolName !== "sessions_spawn") return;
    const details = asObject(asObject(result).details);
    if (error || details.status === "error" || details.status === "forbidden")
      tell("spawn_failed", details.error ?? error);
  });
  api.on("subagent_ended", ({ outcome, error }) => {
    if (outcome === "error") tell("spawn_failed", error);
  });
  return tell;
}
