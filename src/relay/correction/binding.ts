import { setTimeout as sleep } from "node:timers/promises";
import { contractsFor, isOnAnswer, needsRun } from "../../output/contracts/binding.ts";
import type { Contract } from "../../output/contracts/contract.ts";
import type { Course } from "../course.ts";
import type { Turn } from "../turn.ts";

/** The plugin describes a run as its request leaves, so on a busy gateway the description can come second. */
const DESCRIBED_WITHIN_MS = 5000;
const LOOK_EVERY_MS = 25;
const COMPACTION = "You are a context summarization assistant";

/** Finds the request's contracts, beside its first attempt. No text is shown while one might apply to it. */
export async function bindContracts(turn: Turn, course: Course): Promise<void> {
  const { relay, request, model, fromOpenClaw, client } = turn;
  const all = turn.target.simulated ? [] : relay.contracts();
  if (all.length === 0 && course.contracts.length === 0) return;
  const task = { model, toolNames: request.toolNames };
  if (fromOpenClaw && request.systemText().startsWith(COMPACTION)) return;

  const dependsOnRun = all.some(needsRun) || contractsFor(all, task).some(isOnAnswer);
  // A request without tools is most likely for a title or a summary, and will never be described.
  if (fromOpenClaw && turn.traceId !== undefined && dependsOnRun && request.toolNames.length > 0) {
    turn.holdsBack = true;
    for (
      const end = performance.now() + DESCRIBED_WITHIN_MS;
      !turn.facts && performance.now() < end && !client.gone;
    ) {
      await sleep(LOOK_EVERY_MS);
      await turn.refreshFacts();
    }
  } else if (fromOpenClaw && dependsOnRun) {
    turn.holdsBack = true;
    await turn.refreshFacts();
  }

  const { facts } = turn;
  const isChore = fromOpenClaw && (facts ? facts.isChore : request.toolNames.length === 0);
  const chosen = contractsFor(all, { ...task, agent: facts?.agent, job: facts?.job });
  const isNew = ({ name }: Contract): boolean => !course.contracts.some((bound) => bound.name === name);
  course.contracts = [...course.contracts, ...chosen.filter((one) => isNew(one) && !(isChore && isOnAnswer(one)))];
  // Tool calls are held back in any delivery.
  turn.holdsBack = course.contracts.some(isOnAnswer) || course.open !== undefined;
}
