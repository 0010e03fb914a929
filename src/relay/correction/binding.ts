import { contractsFor, isOnAnswer, needsRun } from "../../output/contracts/binding.ts";
import type { Contract } from "../../output/contracts/contract.ts";
import type { Course } from "../course.ts";
import { isCompaction, untilDescribed } from "../described.ts";
import type { Turn } from "../turn.ts";

/** Finds the request's contracts, beside its first attempt. No text is shown while one might apply to it. */
export async function bindContracts(turn: Turn, course: Course): Promise<void> {
  const { relay, request, model, fromOpenClaw } = turn;
  const all = turn.target.simulated ? [] : relay.contracts();
  if (all.length === 0 && course.contracts.length === 0) return;
  const task = { model, toolNames: request.toolNames };
  if (isCompaction(turn)) return;

  if (fromOpenClaw && (all.some(needsRun) || contractsFor(all, task).some(isOnAnswer))) {
    turn.holdsBack = true;
    await untilDescribed(turn);
  }

  const { facts } = turn;
  const isChore = fromOpenClaw && (facts ? facts.isChore : request.toolNames.length === 0);
  const chosen = contractsFor(all, { ...task, agent: facts?.agent, job: facts?.job });
  const isNew = ({ name }: Contract): boolean => !course.contracts.some((bound) => bound.name === name);
  course.contracts = [...course.contracts, ...chosen.filter((one) => isNew(one) && !(isChore && isOnAnswer(one)))];
  // Tool calls are held back in any delivery.
  turn.holdsBack = course.contracts.some(isOnAnswer) || course.open !== undefined;
}
