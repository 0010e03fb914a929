import { sql } from "kysely";
import { itemsToActOn } from "../review/queue.ts";
import { precompiled } from "../store/precompiled.ts";
import type { Store } from "../store/store.ts";
import { isShared } from "../store/vantage.ts";
import { LOOK_EVERY_MS } from "./attention.ts";
import { change } from "./change.ts";
import type { Ledger } from "./ledger.ts";
import type { Operation } from "./operation.ts";
import { BEAT_EVERY_MS, beat, findTwin, isBeatDue, isHere, ownLookup } from "./presence.ts";
import { isSending, isStale, refresh } from "./refresh.ts";
import { readDue, readOperation } from "./rows.ts";
import { withOperation } from "./settle.ts";

const MOST_AT_ONCE = 1000;
const OVERDUE_MS = 120_000;
const OPEN = ["attempted", "reconciling", "unknown"] as const;

type Warn = (message: string) => void;

const twinsTold = new Set<string>();

/**
 * Notices deaths and acts on the owner's answers. Any process may do it at any time, and with nothing to notice it
 * only reads, but for its heartbeat. Returns this host's open operations that are due.
 */
export async function sweep(ledger: Ledger, warn?: Warn): Promise<Operation[]> {
  // Only a sweep beats, since other hosts leave a host's attempts to it for as long as they hear from it.
  const beats = isBeatDue(ledger);
  if (beats) {
    await beat(ledger);
    if (warn) await warnOfTwin(ledger, warn);
  }
  if (!(await hasWork(ledger.store, beats ? Number.MAX_SAFE_INTEGER : ledger.now()))) return [];
  if (beats) {
    await watchOtherHosts(ledger);
    await followClockBack(ledger);
  }
  for (const { question, subject } of await itemsToActOn(ledger.store)) {
    const operation = question.startsWith("effect_") && (await readOperation(ledger.store, subject));
    if (operation && !isSending(ledger, operation)) await withOperation(ledger, subject, refresh);
  }
  const whose = sql<boolean>`host = ${ledger.host}`;
  const due = await refreshed(
    ledger,
    await readDue(ledger.store, { states: OPEN, by: ledger.now(), whose, limit: MOST_AT_ONCE }),
  );
  await reviewOverdue(
    ledger,
    due.filter((operation) => !ownLookup(ledger, operation)),
  );
  return due;
}

/**
 * As `sweep`, for a process that makes no look-ups: one that nobody has made in time goes to review. Returns only those
 * whose processes are here, each with the holder that may still report on it.
 */
export async function sweepWithoutLooking(ledger: Ledger, warn?: Warn): Promise<Operation[]> {
  const due = await sweep(ledger, warn);
  await reviewOverdue(ledger, due);
  return due
    .map((operation) => (operation.unheard ? { ...operation, holder: operation.unheard } : operation))
    .filter((operation) => isHere(ledger, operation) && isHere(ledger, operation.holder?.place ?? operation));
}

/** For a process with no loop of its own: other hosts hear from this one until the result is disposed of. */
export async function stayHeard(ledger: Ledger, warn?: Warn): Promise<Disposable | undefined> {
  if (!isShared(ledger.store)) return undefined;
  const sweepIfDue = async () => isBeatDue(ledger) && sweep(ledger, warn);
  await sweepIfDue();
  const timer = setInterval(() => sweepIfDue().catch(() => {}), BEAT_EVERY_MS / 2).unref();
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

/** Asks whoever makes the look-ups for one now, on whichever host that is. */
export async function requestLook(ledger: Ledger, id: string): Promise<void> {
  await withOperation(ledger, id, async (locked, operation) => {
    if (operation.state === "unknown")
      await change(locked, operation, { set: { dueAt: Math.min(operation.dueAt ?? Infinity, ledger.now()) } });
  });
}

const firstWork = precompiled((store, { by }: { by: number }) => {
  const open = store.selectFrom("operations").where("state", "in", OPEN.map(sql.lit));
  const answered = store.selectFrom("review_items").where("status", "in", ["approved", "rejected"].map(sql.lit));
  const unacted = answered.where("acted_at", "is", null).where("question", "like", sql.lit("effect%"));
  return store.selectNoFrom([
    open.where("due_at", "<=", by).select("id").limit(sql.lit(1)).as("operation"),
    unacted.select("id").limit(sql.lit(1)).as("item"),
  ]);
});

/** Whether any host has an operation that is due, or an answer to act on. At rest a sweep is this one query. */
async function hasWork(store: Store, by: number): Promise<boolean> {
  const [first] = await firstWork(store, { by });
  return Boolean(first?.operation ?? first?.item);
}

/** Nothing is ever put off for longer than between two look-ups, so what is due later was timed by another clock. */
async function followClockBack(ledger: Ledger): Promise<void> {
  const whose = sql<boolean>`host = ${ledger.host} and due_at > ${Math.round(ledger.now()) + 2 * LOOK_EVERY_MS}`;
  const early = await readDue(ledger.store, { states: OPEN, by: Number.MAX_SAFE_INTEGER, whose, limit: MOST_AT_ONCE });
  for (const { id } of early) {
    await withOperation(ledger, id, (locked, operation) => change(locked, operation, { reschedule: true }));
  }
}

/** What a silent host has left goes to review. Its backlog is read apart, and so crowds nothing out. */
async function watchOtherHosts(ledger: Ledger): Promise<void> {
  const { store, host, now } = ledger;
  const others = { whose: sql<boolean>`host <> ${host}`, limit: MOST_AT_ONCE };
  await refreshed(ledger, await readDue(store, { ...others, states: ["attempted", "reconciling"], by: now() }));
  const overdue = { ...others, states: ["unknown"], by: now() - OVERDUE_MS, latestFirst: true } as const;
  await reviewOverdue(ledger, await readDue(store, overdue));
}

async function warnOfTwin(ledger: Ledger, warn: Warn): Promise<void> {
  const twin = await findTwin(ledger);
  if (!twin || twinsTold.has(twin.boot)) return;
  twinsTold.add(twin.boot);
  warn(
    `This home's host.key is also in use on ${twin.name}, in another machine or container. If that home is a copy, stop clawmend there and delete its host.key.`,
  );
}

async function refreshed(ledger: Ledger, operations: readonly Operation[]): Promise<Operation[]> {
  const fresh: Operation[] = [];
  for (const one of operations) {
    fresh.push(((await isStale(ledger, one)) && (await withOperation(ledger, one.id, refresh))) || one);
  }
  return fresh;
}

async function reviewOverdue(ledger: Ledger, operations: readonly Operation[]): Promise<void> {
  const isOverdue = ({ state, lookup, lookedInVain, dueAt = Infinity }: Operation): boolean =>
    state === "unknown" && lookup !== undefined && !lookedInVain && dueAt < ledger.now() - OVERDUE_MS;
  for (const { id, host } of operations.filter(isOverdue)) {
    const lastLook = `it is overdue, since \`clawmend serve\` is not running${host === ledger.host ? "" : " on its host"}`;
    await withOperation(
      ledger,
      id,
      async (locked, operation) =>
        isOverdue(operation) && change(locked, operation, { set: { lookedInVain: true, lastLook } }),
    );
  }
}
