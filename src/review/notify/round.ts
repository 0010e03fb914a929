import type { ChannelConfig } from "../../config/notifications.ts";
import { tryLock } from "../../system/file-lock.ts";
import { type Channel, channelPath, resolveChannel } from "./channel.ts";
import { leaseDueAlerts } from "./due-alerts.ts";
import { hasDueItems, leaseDueItems } from "./due-items.ts";
import { afterTry, describeFailure, healthOf, isWaiting, namedWaitOf, writeHealth } from "./health.ts";
import type { Notifying } from "./keep-notifying.ts";
import { destinationOf, send } from "./send.ts";
import { noteVariables } from "./status.ts";
import { inTime, withStore } from "./with-store.ts";

/** The fault may be this host's alone, so the others wait no longer for it, unless the service says so. */
const LONGEST_SHARED_WAIT_MS = 10_000;

/** Sends one message to one channel, if one is due and it is this process's turn. Returns what stands in the way. */
export async function takeRound(notifying: Notifying, written: ChannelConfig): Promise<string | undefined> {
  const { home } = notifying;
  const channel = resolveChannel(home, written);
  noteVariables(home, written, !("problem" in channel));
  if ("problem" in channel) return channel.problem.en;
  using lock = tryLock(channelPath(home, channel, "lock"));
  if (lock && !isWaiting(healthOf(home, channel), Date.now())) await sendNext(notifying, channel);
  const { failure } = healthOf(home, channel);
  return failure && describeFailure(failure, "en");
}

async function sendNext({ home, store, config, signal }: Notifying, channel: Channel): Promise<void> {
  const before = healthOf(home, channel);
  const destination = destinationOf(channel);
  const alerts = leaseDueAlerts(home, channel);
  if (!alerts && !(await withStore(store, (db) => hasDueItems(db, destination)))) {
    // What could not be sent has been closed since, or another host has sent it.
    if (before.failures > 0 && before.failure?.cause === "passing") {
      writeHealth(home, channel, { ...before, failures: 0, failure: undefined });
    }
    return;
  }
  const lease = alerts ?? (await withStore(store, (db) => leaseDueItems(db, destination)));
  if (!lease) return;
  // The service took it, and then the database failed.
  if (lease.news.id === before.sent) return await inTime(lease.sent());

  const isBare = before.failures > 0 && before.failure?.cause === "content";
  const failure = await send(channel, lease.news, { home, config: config(), signal, isBare });
  if (failure && signal.aborted) return await inTime(lease.release(0));
  const health = afterTry(before, lease.news.id, failure, Date.now());
  writeHealth(home, channel, health);
  if (!failure) return await inTime(lease.sent());
  await inTime(lease.release(Math.max(Math.min(health.waitMs, LONGEST_SHARED_WAIT_MS), namedWaitOf(failure))));
}
