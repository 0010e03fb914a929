import type { LazyStore } from "../../store/lazy-store.ts";
import { precompiled } from "../../store/precompiled.ts";
import { nowOf } from "../../store/vantage.ts";
import { DAY_MS } from "../../system/time.ts";
import type { Channel } from "./channel.ts";
import { mayHaveDueAlerts } from "./due-alerts.ts";
import { dueItems } from "./due-items.ts";
import { alertToFailedOutputs, failedOutputs } from "./failed-outputs.ts";
import { destinationOf } from "./send.ts";
import { withStore } from "./with-store.ts";

/** Older failures are no news. */
const FRESH_MS = DAY_MS;

const peek = precompiled((store, { to, now, since }: { to: string; now: number; since: number }) =>
  store.selectNoFrom([
    dueItems(store, to, now).select(store.fn.min("id").as("id")).as("item"),
    failedOutputs(store, since).select(store.fn.min("item").as("id")).as("failedOutput"),
  ]),
);

/** All that a round costs at rest: one query, and no lock. Alerts come first, since they need no database. */
export async function hasNews(home: string, lazy: LazyStore, channel: Channel): Promise<boolean> {
  if (mayHaveDueAlerts(home, channel)) return true;
  return await withStore(lazy, async (store) => {
    const now = nowOf(store);
    const since = now - FRESH_MS;
    const [found] = await peek(store, { to: destinationOf(channel), now, since });
    if (!found?.failedOutput) return Boolean(found?.item);
    // The next round looks again, and the items need not wait for it.
    await alertToFailedOutputs(store, home, since).catch(() => {});
    return Boolean(found.item) || mayHaveDueAlerts(home, channel);
  });
}
