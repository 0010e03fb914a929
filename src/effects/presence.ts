import { bootOf, type HostBoot, type Place, readBoots, recordBeat } from "../store/hosts.ts";
import type { Store } from "../store/store.ts";
import { bootAgeMs, isOnThisMachine } from "../system/boot.ts";
import type { Ledger } from "./ledger.ts";
import type { Operation } from "./operation.ts";

// What one host may know of another: only when it was last heard from.

export const BEAT_EVERY_MS = 10_000;
const SILENT_AFTER_MS = 60_000;

/** Of this process: its last beat, and when it got back to a store that it had lost. */
const pulses = new WeakMap<object, { beatAt: number; backAt: number }>();

export function placeOf({ host, store }: Ledger): Place {
  return { host, boot: bootOf(store) };
}

/** Whether its processes can be seen from here. Another boot of this host may be a copy of it, and still running. */
export function isHere(ledger: Ledger, { host, boot }: Place): boolean {
  return host === ledger.host && (boot === undefined || boot === bootOf(ledger.store));
}

export function ownsFiles(ledger: Ledger, { host, boot }: Place): boolean {
  return host === ledger.host && (boot === undefined || isOnThisMachine(boot));
}

/** A stored look-up uses the files, rules, tokens and network of the host that recorded it. */
export function ownLookup(ledger: Ledger, operation: Operation): Operation["lookup"] {
  return ownsFiles(ledger, operation) ? operation.lookup : undefined;
}

export function isBeatDue({ store, now }: Ledger): boolean {
  return Math.abs(now() - (pulseOf(store)?.beatAt ?? 0)) >= BEAT_EVERY_MS;
}

/** Says that this host is up. */
export async function beat({ store, now }: Ledger): Promise<void> {
  const last = pulseOf(store);
  await recordBeat(store, now());
  const wasAway = last && bootOf(store) !== undefined && now() - last.beatAt > 2 * BEAT_EVERY_MS;
  pulses.set(store.getExecutor().adapter, { beatAt: now(), backAt: wasAway ? now() : (last?.backAt ?? 0) });
}

/** Whether the boot that made the attempt has not been heard from for too long. It may be alive all the same. */
export async function isSilent({ store, now }: Ledger, operation: Operation): Promise<boolean> {
  const { host, boot, attemptedAt = 0 } = operation;
  const heard = (await readBoots(store, host)).findLast((one) => boot === undefined || one.boot === boot);
  const heardAt = Math.max(heard?.seenAt ?? 0, attemptedAt);
  // After an outage of the database every host looks silent, until its next beat.
  const hasHadItsChance = now() - (pulseOf(store)?.backAt ?? 0) > 2 * BEAT_EVERY_MS;
  return hasHadItsChance && now() - heardAt > SILENT_AFTER_MS;
}

export async function isListening({ store, now }: Ledger, host: string): Promise<boolean> {
  return (await readBoots(store, host)).some(({ seenAt }) => now() - seenAt < 2 * BEAT_EVERY_MS);
}

/** Another machine or container that is using this home's key. */
export async function findTwin({ store, host, now }: Ledger): Promise<HostBoot | undefined> {
  const since = now() - Math.min(bootAgeMs(), SILENT_AFTER_MS);
  return (await readBoots(store, host)).find(({ boot, seenAt }) => boot !== bootOf(store) && seenAt > since);
}

/** A store and its transactions have one adapter. */
function pulseOf(store: Store) {
  return pulses.get(store.getExecutor().adapter);
}
