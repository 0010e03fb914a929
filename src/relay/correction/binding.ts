import { contractsFor, isOnAnswer, needsRun } from "../../output/contracts/binding.ts";
import type { Contract } from "../../output/contracts/contract.ts";
import { originalOf } from "../../output/held/job-copy.ts";
import type { Course } from "../course.ts";
import { isCompaction, looksLikeChore, untilDescribed } from "../described.ts";
import type { Turn } from "../turn.ts";

/**
 * Finds the request's contracts, beside its first attempt. No text is shown while one might apply to it.
 * Returns how to wait for them.
 */
export function bindContracts(turn: Turn, course: Course): () => Promise<void> {
  const all = turn.target.simulated ? [] : turn.relay.contracts();
  if ((all.length === 0 && course.contracts.length === 0) || isCompaction(turn)) return async () => {};

  const task = { model: turn.model, toolNames: turn.request.toolNames };
  if (!turn.fromOpenClaw || !(all.some(needsRun) || contractsFor(all, task).some(isOnAnswer))) {
    bind(turn, course, all);
    return async () => {};
  }

  turn.holdsBack = true;
  const bindAsKnown = (): void => {
    bind(turn, course, all);
    // A description may yet come, and show that it is no chore.
    turn.holdsBack ||= !turn.facts && looksLikeChore(turn);
  };
  const early = (looksLikeChore(turn) ? turn.refreshFacts() : untilDescribed(turn)).then(bindAsKnown);
  return async () => {
    await early;
    if (!turn.facts) await turn.refreshFacts();
    bindAsKnown();
  };
}

function bind(turn: Turn, course: Course, all: readonly Contract[]): void {
  const { facts, model, request, fromOpenClaw, client } = turn;
  const isChore = fromOpenClaw && (facts ? facts.isChore : looksLikeChore(turn));
  // An answer that has begun to show cannot be taken back.
  const applies = (contract: Contract): boolean => !(isOnAnswer(contract) && (isChore || client.source));
  const isNew = ({ name }: Contract): boolean => !course.contracts.some((bound) => bound.name === name);
  const job = facts?.job && originalOf(facts.job);
  const chosen = contractsFor(all, { model, toolNames: request.toolNames, agent: facts?.agent, job });
  course.contracts = [...course.contracts, ...chosen.filter(isNew).filter(applies)];
  // Tool calls are held back in any delivery.
  turn.holdsBack = course.contracts.some(isOnAnswer) || course.open !== undefined;
}
