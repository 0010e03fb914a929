import { setTimeout as sleep } from "node:timers/promises";
import type { EffectsConfig } from "../../config/schema.ts";
import { type Admission, admit, type Call, type Permit } from "../admit.ts";
import type { Ledger } from "../ledger.ts";
import { settleMsOf } from "../lookups/settle.ts";
import type { Operation } from "../operation.ts";
import { readOperation, readResult } from "../rows.ts";
import { requestLook } from "../upkeep.ts";
import { doneMessage, heldMessage } from "./messages.ts";

/** OpenClaw gives a hook 15 s in all. */
const LOOK_WAIT_MS = 6000;
const LOOK_POLL_MS = 50;

/** `message` is for the model, in place of the call's result. It may offer a way to insist on a repeat. */
export type Verdict = { go: true; permits: Permit[] } | { go: false; message: string; offersAgain?: boolean };

/** Decides on one tool call's writes. One that may repeat an unknown write waits for that to be looked up. */
export async function passGate(
  ledger: Ledger,
  toolCall: Omit<Call, "settleMs">,
  config: EffectsConfig,
  lookWaitMs = LOOK_WAIT_MS,
): Promise<Verdict> {
  const call: Call = { ...toolCall, settleMs: ({ lookup }) => settleMsOf(lookup, config) };
  let admission = await admit(ledger, call);
  const unknown = inTheWay(admission).filter(canBeLookedUp);
  if (unknown.length > 0 && (await settledByLooking(ledger, unknown, lookWaitMs)))
    admission = await admit(ledger, call);

  if (admission.verdict === "go") return { go: true, permits: admission.permits };
  if (admission.verdict === "held") return { go: false, message: heldMessage(call.writes, admission.decisions) };
  const { operations, wasKnown: offersAgain } = admission;
  const results = await Promise.all(operations.map(({ id }) => readResult(ledger.store, id)));
  return { go: false, message: doneMessage(operations, results, offersAgain), offersAgain };
}

function inTheWay(admission: Admission): Operation[] {
  if (admission.verdict !== "held") return [];
  return admission.decisions.flatMap((decision) => {
    if (decision.is === "doubtful") return decision.earlier;
    return decision.is === "blocked" ? [decision.operation] : [];
  });
}

function canBeLookedUp({ state, lookup }: Operation): boolean {
  return lookup !== undefined && (state === "unknown" || state === "reconciling");
}

/** `serve` makes the look-ups, since they may start programs. Whether asking again could give another answer. */
async function settledByLooking(ledger: Ledger, unknown: readonly Operation[], waitMs: number): Promise<boolean> {
  for (const { id } of unknown) await requestLook(ledger, id);
  const hasAnswer = (now: Operation | undefined, before: Operation): boolean =>
    now?.state === "unknown"
      ? now.looks > before.looks || before.state === "reconciling"
      : now?.state !== "reconciling";

  for (const deadline = performance.now() + waitMs; ; await sleep(LOOK_POLL_MS)) {
    const latest = await Promise.all(unknown.map(({ id }) => readOperation(ledger.store, id)));
    if (unknown.every((before, at) => hasAnswer(latest[at], before)) || performance.now() > deadline) {
      return latest.some((now) => !now || !canBeLookedUp(now) || (now.replayUntil ?? 0) > ledger.now());
    }
  }
}
