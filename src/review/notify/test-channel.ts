import type { ChannelConfig } from "../../config/notifications.ts";
import type { Config } from "../../config/schema.ts";
import type { Language } from "../../journal/causes.ts";
import { resolveChannel, variablesPath } from "./channel.ts";
import { newMessageId } from "./due-items.ts";
import { describeFailure, healthOf, writeHealth } from "./health.ts";
import { send } from "./send.ts";
import { onlyInShell } from "./words.ts";

export interface Tested {
  name: string;
  type: string;
  ok: boolean;
  error?: string;
  warning?: string;
}

/** A test that passes ends the channel's backoff. One that fails shows in its status, and delays nothing. */
export async function testChannel(
  home: string,
  config: Config,
  written: ChannelConfig,
  language: Language,
): Promise<Tested> {
  const { name, type } = written;
  const channel = resolveChannel(home, written);
  if ("problem" in channel) return { name, type, ok: false, error: channel.problem[language] };
  const failure = await send(channel, { id: newMessageId(), type: "test", language }, { home, config });
  const passed = !failure && { at: Date.now(), waitMs: 1000, failures: 0, sentAt: Date.now() };
  writeHealth(home, channel, { ...healthOf(home, channel), failure, ...passed });
  const warning =
    "problem" in resolveChannel(home, written, {}) ? onlyInShell(variablesPath(home))[language] : undefined;
  return { name, type, ok: !failure, error: failure && describeFailure(failure, language), warning };
}
