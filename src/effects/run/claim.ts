import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { thisProcess } from "../../system/processes.ts";
import { admitLocked, type Call } from "../admit.ts";
import { hashOf } from "../hash.ts";
import { atomically, type Ledger, type Locked } from "../ledger.ts";
import { type Operation, scopeOfKey, type Ticket } from "../operation.ts";
import { ownLookup } from "../presence.ts";
import { LOOK_TIMEOUT_MS, type Look, markPresent, reconcile } from "../reconcile.ts";
import { refresh } from "../refresh.ts";
import { readResult } from "../rows.ts";
import { withOperation } from "../settle.ts";
import type { Action } from "./action.ts";
import type { Check } from "./check.ts";
import { readByKey, type WholeKey } from "./key.ts";

const OTHER_LOOK_PATIENCE_MS = 5000;
const POLL_MS = 50;

export interface Request extends WholeKey {
  action: Pick<Action<unknown>, "payload" | "summary" | "senders">;
  check: Check;
  /** The caller's own, which replaces the stored one. */
  settleMs?: number;
  defaultSettleMs: number;
  signal?: AbortSignal;
}

export type Claim =
  | { is: "go"; ticket: Ticket }
  /** Its state says why not. */
  | { is: "no"; operation: Operation }
  | { is: "other_action"; operation: Operation }
  /** It was absent once, and the check cannot tell whether it still is. */
  | { is: "unsure"; operation: Operation; reason: string };

type Looking = "look" | "look_again";
type Step = Claim | { is: Looking; operation: Operation };

/** Gets the right to make the one attempt, looking up an earlier attempt first. */
export async function claim(ledger: Ledger, request: Request): Promise<Claim> {
  const done = new Set<Looking>();
  const look: Look = (...asked) => {
    // Only an absence that some other process found needs a second look.
    done.add("look_again");
    return request.check.look(...asked);
  };
  for (;;) {
    request.signal?.throwIfAborted();
    const step = await atomically(ledger, (locked) => nextStep(locked, request, done));
    switch (step.is) {
      case "look":
        await lookUp(ledger, step.operation.id, { ...request, check: { ...request.check, look } });
        break;
      case "look_again": {
        const reason = await lookAgain(ledger, step.operation, request);
        if (reason) return { is: "unsure", operation: step.operation, reason };
        break;
      }
      default:
        return step;
    }
    done.add(step.is);
  }
}

/** Waits briefly for a look-up that another process is making, and makes its own if that settles nothing. */
export async function lookUp(ledger: Ledger, id: string, request: Request): Promise<Operation | undefined> {
  const { check, settleMs, signal } = request;
  const keep = { ...(check.own && { lookup: check.storable }), ...(settleMs !== undefined && { settleMs }) };
  for (const deadline = performance.now() + OTHER_LOOK_PATIENCE_MS; ; await sleep(POLL_MS)) {
    const operation = await reconcile(ledger, id, { look: check.look, lookup: check.own, keep });
    if (operation?.state !== "reconciling" || signal?.aborted || performance.now() > deadline) return operation;
  }
}

async function nextStep(ledger: Locked, request: Request, done: ReadonlySet<Looking>): Promise<Step> {
  const stored = await readByKey(ledger.store, request.key);
  if (stored && stored.payloadHash !== hashOf(request.action.payload)) return { is: "other_action", operation: stored };

  const operation = stored && (await refresh(ledger, stored));
  const kept = operation && ownLookup(ledger, operation);
  const looking = operation && lookingFor(operation, request.check.own ?? kept);
  if (operation && looking && !done.has(looking)) return { is: looking, operation };

  const admission = await admitLocked(ledger, callOf(request, kept, operation?.settleMs));
  const ticket = admission.verdict === "go" && admission.permits[0]?.ticket;
  return ticket
    ? { is: "go", ticket }
    : { is: "no", operation: (await readByKey(ledger.store, request.key)) as Operation };
}

function lookingFor({ state, settledBy }: Operation, lookup: Operation["lookup"]): Looking | undefined {
  if (state === "reconciling" || (lookup && state === "unknown")) return "look";
  return lookup && state === "confirmed_absent" && settledBy === "lookup" ? "look_again" : undefined;
}

/** A request that was given up for lost may have landed since. Returns why that cannot be told, if so. */
async function lookAgain(ledger: Ledger, operation: Operation, { key, check }: Request): Promise<string | undefined> {
  const { id, target, attemptedAt = 0 } = operation;
  const lookup = check.own ?? operation.lookup;
  const sought = { key, target, attemptedAt, output: (await readResult(ledger.store, id))?.text ?? "" };
  const finding = lookup && (await check.look(lookup, sought, AbortSignal.timeout(LOOK_TIMEOUT_MS)));
  if (finding?.is === "present")
    await withOperation(ledger, id, (locked, now) => markPresent(locked, now, finding.receipt));
  return finding?.is === "unsure" ? finding.reason : undefined;
}

function callOf(request: Request, keptLookup: Operation["lookup"], keptSettleMs: number | undefined): Call {
  const { key, run, action, check } = request;
  const { payload, summary, senders } = action;
  return {
    scope: {
      id: scopeOfKey(key),
      pass: randomUUID(),
      task: run?.name ?? `clawmend run ${key}`,
      language: run?.language ?? "en",
      occurrence: run && { id: run.occurrence, job: run.job },
      callerKey: key,
    },
    writes: [{ intent: "command", target: "", payload, summary, lookup: check.own ? check.storable : keptLookup }],
    holder: { process: thisProcess() },
    senders,
    settleMs: () => request.settleMs ?? keptSettleMs ?? request.defaultSettleMs,
  };
}
