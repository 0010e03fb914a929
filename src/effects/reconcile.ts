import { setTimeout as sleep } from "node:timers/promises";
import { nowOf } from "../store/vantage.ts";
import { type ProcessId, thisProcess } from "../system/processes.ts";
import { markAbsent } from "./absent.ts";
import { change } from "./change.ts";
import type { Ledger, Locked } from "./ledger.ts";
import type { Finding, Lookup, Sought } from "./lookups/lookup.ts";
import type { Operation } from "./operation.ts";
import { isListening, ownLookup, ownsFiles, placeOf } from "./presence.ts";
import { loseTrack, refresh } from "./refresh.ts";
import { readOperation, readResult } from "./rows.ts";
import { withOperation } from "./settle.ts";
import { nextState } from "./states.ts";
import { LONGEST_LINE, storedText } from "./stored-text.ts";
import { requestLook } from "./upkeep.ts";

export const LOOK_TIMEOUT_MS = 60_000;
const LEASE_MS = LOOK_TIMEOUT_MS + 30_000;
/** About ten minutes of waiting for a stray process to end, or for a long settling time to pass. */
const LOOKS_BEFORE_REVIEW = 6;
const OTHER_HOST_PATIENCE_MS = 5000;
const POLL_MS = 100;
/** Some systems count their uptime in whole seconds. */
const UPTIME_STEP_MS = 2000;

/** Never rejects, and ends at the signal. */
export type Look = (lookup: Lookup, sought: Sought, signal: AbortSignal) => Promise<Finding>;

export interface Looking {
  look: Look;
  /** The caller's own look-up, in place of the stored one. */
  lookup?: Lookup;
  /** To store with the operation from now on, if it is this host's. */
  keep?: Pick<Partial<Operation>, "lookup" | "settleMs">;
  process?: ProcessId;
}

/** Looks an unknown operation up, once. Returns it as it then is, also if another process was already looking. */
export async function reconcile(ledger: Ledger, id: string, looking: Looking): Promise<Operation | undefined> {
  const claim = await withOperation(ledger, id, (locked, stored) => claimLook(locked, stored, looking));
  if (!claim?.lookup) return claim && askItsHost(ledger, claim.operation);
  const { operation: claimed, lookup, output } = claim;
  const { settleMs, sentKey, callerKey, target, attemptedAt = 0 } = claimed;
  // The request may still be on its way when an earlier look begins, however long that look takes.
  const isLateEnough = sinceEndMs(ledger, claimed) >= settleMs;
  // A look-up compares it with this machine's clock.
  const localAttemptedAt = attemptedAt + Date.now() - nowOf(ledger.store);
  const sought = { key: callerKey ?? sentKey ?? id, target, attemptedAt: localAttemptedAt, output };
  const finding = await looking.look(lookup, sought, AbortSignal.timeout(LOOK_TIMEOUT_MS));

  return withOperation(ledger, id, async (locked, operation) => {
    if (finding.is === "present") return markPresent(locked, operation, finding.receipt);
    if (operation.state !== "reconciling" || operation.turn !== claimed.turn) return operation;
    if (finding.is === "absent" && isLateEnough) {
      return markAbsent(locked, operation, { settledBy: "lookup", reason: "the look-up proves that it is not there" });
    }
    const unsure = finding.is === "unsure";
    const lastLook = unsure ? storedText(finding.reason, LONGEST_LINE) : "not there yet, but it may still arrive";
    const lookedInVain = operation.lookedInVain || unsure || operation.looks >= LOOKS_BEFORE_REVIEW;
    return refresh(locked, await loseTrack(locked, operation, { lastLook, lookedInVain }));
  });
}

/** By the clock, unless the machine's uptime shows that the clock has been set since. */
function sinceEndMs(ledger: Ledger, { endedAt, endedAtUptime }: Operation): number {
  if (endedAt === undefined) return -Infinity;
  const [byClockMs, uptimeMs] = [ledger.now() - endedAt, ledger.uptimeMs?.()];
  if (uptimeMs === undefined || endedAtUptime === undefined) return byClockMs;
  // Either is a lower bound, also if the machine has restarted.
  const byUptimeMs = uptimeMs >= endedAtUptime ? uptimeMs - endedAtUptime : uptimeMs;
  return Math.abs(byClockMs - byUptimeMs) > UPTIME_STEP_MS ? byUptimeMs : byClockMs;
}

export async function markPresent(ledger: Locked, operation: Operation, receipt: string): Promise<Operation> {
  if (!nextState(operation.state, "confirm")) return operation;
  const set = { receipt: storedText(receipt, LONGEST_LINE), settledBy: "lookup", wantsRun: undefined } as const;
  return change(ledger, operation, { transition: "confirm", set: { ...set, reason: "the look-up found it" } });
}

/** Only the host that stored a look-up can make it. The request stands after the wait. */
async function askItsHost(ledger: Ledger, before: Operation): Promise<Operation | undefined> {
  if (before.state !== "unknown" || !before.lookup) return before;
  await requestLook(ledger, before.id);
  if (!(await isListening(ledger, before.host))) return before;
  for (const deadline = performance.now() + OTHER_HOST_PATIENCE_MS; ; await sleep(POLL_MS)) {
    const now = await readOperation(ledger.store, before.id);
    const isWaiting = now?.state === "reconciling" || (now?.state === "unknown" && now.looks === before.looks);
    if (!isWaiting || performance.now() > deadline) return now;
  }
}

async function claimLook(ledger: Locked, stored: Operation, { lookup: own, keep, process }: Looking) {
  const operation = await refresh(ledger, stored);
  const lookup = own ?? ownLookup(ledger, operation);
  if (operation.state !== "unknown" || !lookup) return { operation };
  const holder = { process: process ?? thisProcess(), place: placeOf(ledger), until: ledger.now() + LEASE_MS };
  const set = {
    ...(ownsFiles(ledger, operation) && keep),
    holder,
    turn: operation.turn + 1,
    looks: operation.looks + 1,
  };
  const output = (await readResult(ledger.store, operation.id))?.text ?? "";
  return { operation: await change(ledger, operation, { transition: "reconcile", set }), lookup, output };
}
