import type { ChannelConfig } from "../../config/notifications.ts";
import type { Language } from "../../journal/causes.ts";
import { HOUR_MS, MINUTE_MS } from "../../system/time.ts";
import { type Channel, channelPath, fingerprint } from "./channel.ts";
import { readNote, writeNote } from "./files.ts";
import type { Failure } from "./services/service.ts";

/** Telegram takes 20 messages a minute in a group, which is the lowest limit of all. */
const LEAST_GAP_MS = 3000;
export const LONGEST_WAIT_MS = HOUR_MS;
const BACKOFF_MS: Record<Failure["cause"], { first: number; most: number }> = {
  passing: { first: LEAST_GAP_MS, most: 5 * MINUTE_MS },
  settings: { first: MINUTE_MS, most: LONGEST_WAIT_MS },
  content: { first: MINUTE_MS, most: LONGEST_WAIT_MS },
};

/** How this host's last try went. It is a file, so that it holds while the database is broken. */
export interface Health {
  at: number;
  waitMs: number;
  /** In a row. A test is not counted. */
  failures: number;
  failure?: Failure;
  /** A fingerprint of the settings that were tried. */
  settings?: string;
  sentAt?: number;
  /** The id of the last message that was taken. */
  sent?: string;
}

export function readHealth(home: string, channel: ChannelConfig): Health {
  return { at: 0, waitMs: 0, failures: 0, ...readNote<Health>(channelPath(home, channel, "health")) };
}

/** New settings get a fresh start. */
export function healthOf(home: string, channel: Channel): Health {
  const health = readHealth(home, channel);
  if (health.settings === fingerprint(channel)) return health;
  return { ...health, waitMs: LEAST_GAP_MS, failures: 0, failure: undefined, settings: fingerprint(channel) };
}

export function writeHealth(home: string, channel: Channel, health: Health): void {
  writeNote(channelPath(home, channel, "health"), health);
}

/** The whole retry policy. It never gives up. */
export function afterTry(health: Health, id: string, failure: Failure | undefined, at: number): Health {
  if (!failure) return { ...health, at, waitMs: LEAST_GAP_MS, failures: 0, failure, sentAt: at, sent: id };
  const failures = health.failure?.cause === failure.cause ? health.failures : 0;
  const { first, most } = BACKOFF_MS[failure.cause];
  const waitMs = Math.max(Math.min(first * 2 ** failures, most), namedWaitOf(failure));
  return { ...health, at, waitMs, failures: failures + 1, failure };
}

export function namedWaitOf({ waitMs = 0 }: Failure): number {
  return Math.ceil(Math.min(waitMs, LONGEST_WAIT_MS));
}

/** A clock that is set back does not prolong the wait. */
export function isWaiting({ at, waitMs }: Health, now: number): boolean {
  return Math.abs(now - at) < waitMs;
}

export function describeFailure({ words, said }: Failure, language: Language): string {
  return said ? `${words[language]} (${said})` : words[language];
}
