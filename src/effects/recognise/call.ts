import type { EffectRule } from "../../config/schema.ts";
import type { Write } from "../write.ts";

/**
 * Of one command line, and so also the most URLs, tasks or chats that are read of one program. Each write may read
 * files and all of its program's options, and look back over the call, so their number bounds the time.
 */
export const MOST_WRITES = 200;

export interface ToolCall {
  tool: string;
  params: Record<string, unknown>;
}

export interface CallContext {
  rules: readonly EffectRule[];
  /** Where a command starts. Absent if it runs in a sandbox or on another machine, whose files cannot be read. */
  cwd?: string;
  /** The variables that a command inherits. */
  env: Readonly<Record<string, string | undefined>>;
  /** Whether a command may be given a key, and curl an option that makes it print the HTTP status. */
  mayRewrite: boolean;
  /** The chat that a message with no target goes to. */
  chat?: { channel: string; to: string };
}

export interface Recognised {
  /** In the order that the call makes them. Never empty. */
  writes: Write[];
  /** The params to run in place of the call's own. `keys` has our key for each write. */
  rewrite?(keys: readonly string[]): Record<string, unknown>;
}
