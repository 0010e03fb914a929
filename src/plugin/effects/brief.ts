import { briefingOf } from "../../effects/gate/briefing.ts";
import { scopePrefix } from "../../effects/operation.ts";
import { readByPrefix } from "../../effects/rows.ts";
import { approvedIn } from "../../effects/sensitive/held.ts";
import { approvalBriefing } from "../../effects/sensitive/messages.ts";
import { sweep } from "../../effects/upkeep.ts";
import { promptly } from "../../store/promptly.ts";
import type { AgentRun } from "./agent-runs.ts";
import type { Guard } from "./guard.ts";
import { findSharedScope } from "./scopes.ts";

/** More than a turn gives one read, since this takes several and may have to connect first. */
const BRIEFING_WAIT_MS = 1000;

/** Tells a resumed run what its scope has done. If the store is slow or down the run goes on untold: the gate stands. */
export async function brief(guard: Guard, run: AgentRun): Promise<{ prependContext: string } | undefined> {
  const warn = (error: unknown): undefined => void guard.warn("tell a run what is done", error);
  run.seekingScope ??= seekScope(guard, run)
    .catch(warn)
    .finally(() => {
      run.seekingScope = undefined;
    });
  const briefing = run.seekingScope.then(() => readBriefing(guard, run)).catch(warn);
  const prependContext = await promptly(briefing, BRIEFING_WAIT_MS);
  return prependContext ? { prependContext } : undefined;
}

/** A note that is late, as a subagent's may be, is sought again at the first write. */
async function seekScope(guard: Guard, run: AgentRun): Promise<void> {
  const { store } = await guard.ledger.get();
  run.scope ??= await findSharedScope(store, guard.home, run);
  void guard.noteScope(run);
}

async function readBriefing(guard: Guard, { scope }: AgentRun): Promise<string | undefined> {
  if (!scope?.resumed) return undefined;
  const ledger = await guard.ledger.get();
  await sweep(ledger);
  const briefings = [
    briefingOf(await readByPrefix(ledger.store, scopePrefix(scope.id))),
    approvalBriefing(await approvedIn(ledger.store, scope.id)),
  ];
  return briefings.filter(Boolean).join("\n\n");
}
