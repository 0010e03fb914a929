import type { ChannelConfig } from "../../config/notifications.ts";
import { inTime } from "../../store/promptly.ts";
import { tryLock } from "../../system/file-lock.ts";
import { type Channel, channelPath, resolveChannel } from "./channel.ts";
import { leaseDueAlerts } from "./due-alerts.ts";
import { leaseDueItems } from "./due-items.ts";
import { hasNews } from "./has-news.ts";
import { afterTry, describeFailure, type Health, healthOf, isWaiting, namedWaitOf, writeHealth } from "./health.ts";
import type { Notifying } from "./keep-notifying.ts";
import { destinationOf, send } from "./send.ts";
import { noteVariables } from "./status.ts";
import { STORE_PATIENCE_MS, withStore } from "./with-store.ts";

/** The fault may be this host's alone, so the others wait no longer for it, unless the service says so. */
const LONGEST_SHARED_WAIT_MS = 10_000;

/** Sends one message to one channel, if one is due and it is this process's turn. Returns what stands in the way. */
export async function takeRound(notifying: Notifying, written: ChannelConfig): Promise<string | undefined> {
  const { home, store } = notifying;
  const channel = resolveChannel(home, written);
  noteVariables(home, written, !("problem" in channel));
  if ("problem" in channel) return channel.problem.en;
  const health = healthOf(home, channel);
  if (isWaiting(health, Date.now())) return problemOf(health);
  const isDue = await hasNews(home, store, channel);
  if (!isDue && !hasPassingFault(health)) return problemOf(health);

  using lock = tryLock(channelPath(home, channel, "lock"));
  // Another process may have had its turn meanwhile.
  const before = healthOf(home, channel);
  if (!lock || isWaiting(before, Date.now())) return problemOf(before);
  if (isDue) await sendNext(notifying, channel, before);
  // What could not be sent has been closed since, or another host has sent it.
  else writeHealth(home, channel, { ...before, failures: 0, failure: undefined });
  return problemOf(healthOf(home, channel));
}

function problemOf({ failure }: Health): string | undefined {
  return failure && describeFailure(failure, "en");
}

function hasPassingFault({ failures, failure }: Health): boolean {
  return failures > 0 && failure?.cause === "passing";
}

async function sendNext({ home, store, config, signal }: Notifying, channel: Channel, before: Health): Promise<void> {
  const lease =
    leaseDueAlerts(home, channel) ?? (await withStore(store, (db) => leaseDueItems(db, destinationOf(channel))));
  if (!lease) return;
  const sent = () => inTime(lease.sent(), STORE_PATIENCE_MS);
  const release = (waitMs: number) => inTime(lease.release(waitMs), STORE_PATIENCE_MS);
  // The service took it, and then the database failed.
  if (lease.news.id === before.sent) return await sent();

  const isBare = before.failures > 0 && before.failure?.cause === "content";
  const failure = await send(channel, lease.news, { home, config: config(), signal, isBare });
  if (failure && signal.aborted) return await release(0);
  const health = afterTry(before, lease.news.id, failure, Date.now());
  writeHealth(home, channel, health);
  if (!failure) return await sent();
  await release(Math.max(Math.min(health.waitMs, LONGEST_SHARED_WAIT_MS), namedWaitOf(failure)));
}
