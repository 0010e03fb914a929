import type { ChannelConfig } from "../../config/notifications.ts";
import { HOUR_MS } from "../../system/time.ts";
import { alertIds, readAlerts } from "./alerts.ts";
import { channelPath } from "./channel.ts";
import { type Lease, newMessageId } from "./due-items.ts";
import { readNote, writeNote } from "./files.ts";

/** A new channel is told nothing older. */
const FRESH_MS = HOUR_MS;

interface Told {
  ids: string[];
  /** It may have arrived, so it takes in no new alert. */
  unsent?: { id: string; ids: string[] };
}

/** It needs no lock. A new channel may have some, until its first lease has noted which are too old. */
export function mayHaveDueAlerts(home: string, channel: ChannelConfig): boolean {
  const told = readNote<Told>(channelPath(home, channel, "told"))?.ids;
  if (!told) return true;
  const untold = alertIds(home).filter((id) => !told.includes(id));
  return readAlerts(home, untold).length > 0;
}

/** Alerts are this host's own, so the channel's lock is their lease. */
export function leaseDueAlerts(home: string, channel: ChannelConfig): Lease | undefined {
  const file = channelPath(home, channel, "told");
  const all = alertIds(home);
  let told = readNote<Told>(file);
  if (!told?.ids) {
    told = { ids: all.filter((id) => Date.now() - Number.parseInt(id, 10) > FRESH_MS) };
    writeNote(file, told);
  }
  const ids = told.ids.filter((id) => all.includes(id));
  const begun = told.unsent?.ids.some((id) => all.includes(id)) ? told.unsent : undefined;
  const unsent = begun ?? { id: newMessageId(), ids: all.filter((id) => !ids.includes(id)) };
  const alerts = readAlerts(home, unsent.ids);
  if (alerts.length === 0) return undefined;
  if (!begun) writeNote(file, { ids, unsent } satisfies Told);
  return {
    news: { id: unsent.id, type: "alert.raised", alerts },
    sent: async () => writeNote(file, { ids: [...ids, ...unsent.ids] } satisfies Told),
    release: async () => {},
  };
}
