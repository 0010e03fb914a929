import { execa } from "execa";
import type { Install } from "./install.ts";

export type CommandResult =
  | { ok: true; stdout: string }
  /** `output` is OpenClaw's own, and may quote the config. */
  | { ok: false; reason: "not_found" | "timed_out" | "failed"; output: string };

/** Runs the `openclaw` on the user's PATH against this install. */
export async function runOpenClaw(install: Install, args: string[], timeoutMs: number): Promise<CommandResult> {
  const result = await execa("openclaw", args, {
    env: {
      OPENCLAW_PROFILE: install.profile,
      OPENCLAW_STATE_DIR: install.stateDir,
      OPENCLAW_CONFIG_PATH: install.configFile,
    },
    stdin: "ignore",
    timeout: timeoutMs,
    all: true,
    reject: false,
  });
  if (!result.failed) return { ok: true, stdout: result.stdout };
  const reason = result.code === "ENOENT" ? "not_found" : result.timedOut ? "timed_out" : "failed";
  return { ok: false, reason, output: result.all ?? "" };
}
