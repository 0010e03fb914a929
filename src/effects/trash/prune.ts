import { rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { DAY_MS, HOUR_MS } from "../../system/time.ts";
import { listSlots, namesIn, type Slot } from "./entry.ts";
import { trashFolder } from "./paths.ts";

/** Begins the name of a folder that is being filled or removed. */
export const UNFINISHED = "unfinished-";
/** Or a large folder, deleted piece by piece, would push its own first pieces out. */
const SAFE_FOR_MS = DAY_MS;
const ABANDONED_AFTER_MS = HOUR_MS;
const MOST_EXTRAS = 1000;

/** Removes the oldest entries until the rest take at most `leftBytes`. If that cannot be done, it removes none. */
export async function makeRoom(home: string, leftBytes: number, isForExtra: boolean): Promise<void> {
  const { going, isEnough } = chooseGoing(listSlots(home), leftBytes, isForExtra);
  if (!isEnough) throw new Error("the trash is full");
  for (const slot of going) await discard(home, slot);
}

/** Removes what is old, what is over the limit, and what a crash has left. */
export async function pruneTrash(home: string, keepMs: number, roomBytes: number): Promise<void> {
  for (const slot of listSlots(home)) if (slot.at < Date.now() - keepMs) await discard(home, slot);
  for (const slot of chooseGoing(listSlots(home), roomBytes, false).going) await discard(home, slot);
  for (const name of namesIn(home).filter((one) => one.startsWith(UNFINISHED))) {
    const folder = join(trashFolder(home), name);
    const stats = await stat(folder).catch(() => undefined);
    if (stats && stats.mtimeMs < Date.now() - ABANDONED_AFTER_MS) await rm(folder, { recursive: true, force: true });
  }
}

/** It leaves the list first, so that no half of an entry is ever offered. */
export async function discard(home: string, { id, folder }: Slot): Promise<void> {
  const going = join(trashFolder(home), UNFINISHED + id);
  await rename(folder, going).catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
  await rm(going, { recursive: true, force: true });
}

function chooseGoing(
  slots: readonly Slot[],
  leftBytes: number,
  isForExtra: boolean,
): { going: Slot[]; isEnough: boolean } {
  const isOld = ({ at }: Slot): boolean => at < Date.now() - SAFE_FOR_MS;
  const extras = slots.filter(({ isExtra }) => isExtra);
  const going = extras.slice(0, Math.max(0, extras.length + 1 - MOST_EXTRAS));
  const otherExtras = extras.slice(going.length);
  const oldDeletes = isForExtra ? [] : slots.filter((slot) => !slot.isExtra && isOld(slot));
  const sizeOf = (some: readonly Slot[]): number => some.reduce((sum, { bytes }) => sum + bytes, 0);
  let over = sizeOf(slots) - sizeOf(going) - leftBytes;
  // What was overwritten today is more likely to be missed than last week's delete.
  for (const slot of [...otherExtras.filter(isOld), ...oldDeletes, ...otherExtras.filter((one) => !isOld(one))]) {
    if (over <= 0) break;
    going.push(slot);
    over -= slot.bytes;
  }
  return { going, isEnough: over <= 0 };
}
