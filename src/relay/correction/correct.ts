import type { Language } from "../../journal/causes.ts";
import { languageOf } from "../../journal/language.ts";
import { redact } from "../../journal/redact.ts";
import { isOnAnswer } from "../../output/contracts/binding.ts";
import { promptOf } from "../../output/current-turn.ts";
import type { Reply } from "../../protocols/reply.ts";
import type { Course } from "../course.ts";
import type { Turn } from "../turn.ts";
import { failingFields, withCorrectedFields } from "./fields-only.ts";
import type { Rejection } from "./inspect.ts";
import { correctionPrompt, withoutSecrets } from "./prompt.ts";

const LONGEST_IN_JOURNAL = 2000;

export function languageOfTurn({ request }: Turn): Language {
  return languageOf(promptOf(request.recentHistory())) ?? "en";
}

/** Makes the turn's next request a correction. Returns the fields, if it asks for those alone. */
export function askToCorrect(turn: Turn, course: Course, open: Rejection, fieldsOnly: boolean): string[] | undefined {
  const { contract, candidate, reply } = open;
  const fields = fieldsOnly ? failingFields(open) : undefined;
  const { problems } = candidate;
  const earlier = course.rejections.flatMap((one) => (one.contract === contract ? one.candidate.problems : []));
  const manner = { isCall: !isOnAnswer(contract), fields, language: languageOfTurn(turn) };
  turn.first.holdsBack = true;
  turn.followUp({ said: reply, ask: correctionPrompt({ ...manner, problems, earlier }) });

  const stored = { problems: problems.map(withoutSecrets), earlier: earlier.map(withoutSecrets) };
  const prompt = redact(correctionPrompt({ ...manner, ...stored })).slice(0, LONGEST_IN_JOURNAL);
  turn.record("correct", turn.attempts + 1, undefined, { contract: contract.name, prompt });
  return fields;
}

/** What is to be checked and delivered in place of the reply to a correction, if not that reply as it is. */
export function standInFor(reply: Reply, open: Rejection, fields: readonly string[] | undefined): Reply | undefined {
  if (fields) return withCorrectedFields(open, fields, reply);
  // No contract sees the text before a call, and here it may well be the rejected answer again.
  return isOnAnswer(open.contract) && reply.calls.length > 0 ? { ...reply, text: "" } : undefined;
}
