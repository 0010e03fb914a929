import type { EffectsConfig } from "../config/schema.ts";
import { repeat, warnOnce } from "../system/repeat.ts";
import type { LazyLedger, Ledger } from "./ledger.ts";
import type { Operation } from "./operation.ts";
import { ownLookup } from "./presence.ts";
import { keepPruning } from "./prune.ts";
import { type Look, reconcile } from "./reconcile.ts";
import { sweep } from "./upkeep.ts";

const SWEEP_EVERY_MS = 1000;
export const LOOKS_AT_ONCE = 4;

export interface Reconciler {
  ledger: LazyLedger;
  config(): EffectsConfig;
  warn(message: string): void;
  signal: AbortSignal;
}

export function lookWith(config: () => EffectsConfig): Look {
  return async (lookup, sought, signal) => {
    const { lookUp } = await import("./lookups/look-up.ts");
    return lookUp(lookup, sought, { rules: config().rules, env: process.env, signal });
  };
}

/** Makes each look-up when it is due, until the signal. It never rejects, and outlasts a broken database. */
export async function keepReconciling({ ledger: lazy, config, warn, signal }: Reconciler): Promise<void> {
  const look: Look = (lookup, sought, timeout) => lookWith(config)(lookup, sought, AbortSignal.any([timeout, signal]));
  const looking = new Map<string, Promise<unknown>>();
  const report = warnOnce(({ message }) => warn(`Unknown effects cannot be looked up for now: ${message}`));

  async function round(ledger: Ledger): Promise<void> {
    const isReady = (operation: Operation): boolean => {
      const { id, state, dueAt = Infinity } = operation;
      return state === "unknown" && !!ownLookup(ledger, operation) && dueAt <= ledger.now() && !looking.has(id);
    };
    for (const { id } of (await sweep(ledger, warn)).filter(isReady).slice(0, LOOKS_AT_ONCE - looking.size)) {
      const looked = reconcile(ledger, id, { look }).catch(report);
      looking.set(
        id,
        looked.finally(() => looking.delete(id)),
      );
    }
  }

  const pruning = keepPruning({ ledger: lazy, keepDays: () => config().keep_days, warn: report, signal });
  await repeat(() => lazy.get().then(round), { everyMs: SWEEP_EVERY_MS, signal, warn: report });
  await Promise.all([pruning, ...looking.values()]);
}
