import type { ChannelConfig } from "../../config/notifications.ts";
import type { Config } from "../../config/schema.ts";
import type { Language, Words } from "../../journal/causes.ts";
import { localeLanguage } from "../../journal/language.ts";
import { identify, isAlive, type ProcessId } from "../../system/processes.ts";
import { channelPath, fingerprint, resolveChannel } from "./channel.ts";
import { readNote, writeNote } from "./files.ts";
import { describeFailure, healthOf, isWaiting, readHealth } from "./health.ts";

export interface ChannelStatus {
  name: string;
  type: string;
  /** What is wrong, and what to do. */
  error?: string;
  /** The last message that this host sent. */
  sentAt?: number;
  retryAt?: number;
}

/** The latest process to have a channel's variables, or to lack them. */
interface Witness {
  settings: string;
  process: ProcessId;
}

/** It reads files only, so it works while the database is broken. */
export async function channelStatus(
  home: string,
  config: Config,
  language: Language = localeLanguage(),
): Promise<ChannelStatus[]> {
  return config.notifications.map((written) => {
    const channel = resolveChannel(home, written);
    const health = "problem" in channel ? readHealth(home, written) : healthOf(home, channel);
    const { failure, sentAt, at, waitMs } = health;
    const error = missingVariable(home, written)?.[language] ?? (failure && describeFailure(failure, language));
    const retryAt = failure && isWaiting(health, Date.now()) ? at + waitMs : undefined;
    return { name: written.name, type: written.type, error, sentAt, retryAt };
  });
}

/** For a process that notifies. Its variables are not those of the shell that asks for the status. */
export function noteVariables(home: string, written: ChannelConfig, hasThem: boolean): void {
  const what = hasThem ? "set" : "unset";
  if (!usesVariables(written) || isWitnessed(home, written, what)) return;
  writeNote(channelPath(home, written, what), {
    settings: fingerprint(written),
    process: identify(process.pid),
  } satisfies Witness);
}

function missingVariable(home: string, written: ChannelConfig): Words | undefined {
  const isLacked = isWitnessed(home, written, "unset");
  if (!isLacked && isWitnessed(home, written, "set")) return undefined;
  const channel = resolveChannel(home, written, isLacked ? {} : process.env);
  return "problem" in channel ? channel.problem : undefined;
}

function isWitnessed(home: string, written: ChannelConfig, what: "set" | "unset"): boolean {
  const witness = readNote<Witness>(channelPath(home, written, what));
  return witness?.settings === fingerprint(written) && isAlive(witness.process);
}

function usesVariables(written: ChannelConfig): boolean {
  return Object.keys(written).some((key) => key.endsWith("_env"));
}
