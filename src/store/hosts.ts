import { hostname } from "node:os";
import { type Expression, type SqlBool, sql } from "kysely";
import { thisBoot } from "../system/boot.ts";
import type { Store } from "./store.ts";
import { LOCK_PATIENCE_MS, whenUnlocked } from "./transaction.ts";
import { hostOf, isShared } from "./vantage.ts";

const LONGEST_NAME = 64;

export interface Host {
  id: string;
  name: string;
  seenAt: number;
}

/** One boot of one host. Two at once mean that its key is in use on two machines or containers. */
export interface HostBoot extends Host {
  boot: string;
}

/** Where a process runs. A SQLite store has one host, and records no boot. */
export interface Place {
  host: string;
  boot?: string;
}

export function bootOf(store: Store): string | undefined {
  return isShared(store) ? thisBoot() : undefined;
}

/** Hosts that were cloned from one image give the same ids to different work. */
export function ofHost(id: string, host: string | null): string {
  return host === null || id.endsWith(`@${host}`) ? id : `${id}@${host}`;
}

/** Whether a row's `host` is this one. */
export function isOwn(store: Store, host: Expression<unknown> = sql.ref("host")): Expression<SqlBool> {
  const own = hostOf(store);
  return own === null ? sql`1 = 1` : sql`${host} = ${own}`;
}

/** Each host prunes by its own settings, and any may prune after one that has been forgotten. */
export function mayPrune(store: Store): Expression<SqlBool> {
  return isShared(store) ? sql`(${isOwn(store)} or coalesce(host, '') not in (select id from hosts))` : isOwn(store);
}

export async function recordBeat(store: Store, now: number): Promise<void> {
  const id = hostOf(store);
  if (id === null) return;
  const name = (process.env.CLAWMEND_HOST_NAME?.trim() || hostname()).replace(/\p{C}/gu, "").slice(0, LONGEST_NAME);
  const beat = { name, seen_at: now };
  const upsert = store
    .insertInto("hosts")
    .values({ id, boot: thisBoot(), ...beat })
    .onConflict((conflict) => conflict.columns(["id", "boot"]).doUpdateSet(beat));
  await whenUnlocked(() => upsert.execute(), LOCK_PATIENCE_MS);
}

/** Those last heard from come last. */
export function readBoots(store: Store, id?: string): Promise<HostBoot[]> {
  const all = store.selectFrom("hosts").select(["id", "boot", "name", "seen_at as seenAt"]).orderBy("seen_at");
  return (id === undefined ? all : all.where("id", "=", id)).execute();
}

/** By name. Hosts that have the same get the start of their id after it. */
export async function readHosts(store: Store): Promise<Host[]> {
  const hosts = [...new Map((await readBoots(store)).map((boot) => [boot.id, boot])).values()];
  const byName = Map.groupBy(hosts, ({ name }) => name);
  return hosts
    .map(({ id, name, seenAt }) => ({
      id,
      name: byName.get(name)?.length === 1 ? name : `${name} (${id.slice(0, 6)})`,
      seenAt,
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

export async function nameOfHost(store: Store, id: string): Promise<string> {
  return (await readHosts(store)).find((host) => host.id === id)?.name ?? id;
}

export async function forgetHosts(store: Store, silentSince: number): Promise<void> {
  await store.deleteFrom("hosts").where("seen_at", "<", silentSince).execute();
}
