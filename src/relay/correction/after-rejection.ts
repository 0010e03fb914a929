import { redact } from "../../journal/redact.ts";
import type { Attempt } from "../attempt.ts";
import type { Course } from "../course.ts";
import type { Chain } from "../fallbacks/chain.ts";
import type { Move } from "../try-once.ts";
import type { Turn } from "../turn.ts";
import type { Rejection } from "./inspect.ts";
import { nextCorrection } from "./next-correction.ts";

const INVALID = { class: "invalid_output" } as const;

interface Rejected {
  rejection: Rejection;
  attempt: Attempt;
  confidence: number | undefined;
  /** The time, and the request's tokens, when this try began. */
  before: { at: number; tokens: number };
}

/** Notes a rejected output, and puts the facts to the policy in `nextCorrection`. */
export function afterRejection(
  chain: Chain,
  course: Course,
  { rejection, attempt, confidence, before }: Rejected,
): Move {
  const { turn } = chain;
  const { contract, candidate, doubt, output } = rejection;
  // A field's name may be the model's own invention.
  const rules = candidate.problems.map(({ field = "", rule }) => `${redact(field)}:${rule}`);
  turn.record("reject", attempt, INVALID, { contract: contract.name, rules: doubt ? undefined : rules, confidence });
  if (doubt) return { action: "review", rejection };

  course.rejections.push(rejection);
  course.retries++;
  // A reply without the output leaves the earlier one to be corrected.
  if (output) course.open = rejection;
  const choice = chain.choose(INVALID);
  const step = nextCorrection({
    kinds: candidate.problems.map(({ kind }) => kind),
    invalidHere: course.rejections.filter((one) => one.candidate.model === turn.model).length,
    invalid: course.rejections.length,
    fallback: choice?.readiness,
    background: turn.facts?.unattended === true,
    affordable: affordsAnother(turn, before),
  });
  if (step === "switch" && choice) return { action: "switch", option: choice.option, attempt, cause: INVALID };
  return step === "correct" ? { action: "correct" } : { action: "review", rejection: course.open ?? rejection };
}

/** The next try will take about as long as the last, and cost about as much. */
function affordsAnother(turn: Turn, before: Rejected["before"]): boolean {
  const { tokens } = turn.spent;
  return (
    !turn.request.writesRemotely &&
    turn.timeLeftMs() > performance.now() - before.at &&
    tokens + (tokens - before.tokens) <= turn.relay.config().output.token_budget
  );
}
