import type { Language } from "../../journal/causes.ts";
import { languageOf } from "../../journal/language.ts";
import { redact } from "../../journal/redact.ts";
import { isOnAnswer } from "../../output/contracts/binding.ts";
import { taskOf } from "../../output/current-turn.ts";
import type { Course } from "../course.ts";
import type { Turn } from "../turn.ts";
import { failingFields } from "./fields-only.ts";
import type { Rejection } from "./inspect.ts";
import { correctionPrompt } from "./prompt.ts";

const LONGEST_IN_JOURNAL = 2000;

export function languageOfTurn({ request }: Turn): Language {
  return languageOf(taskOf(request.recentHistory()).prompt) ?? "en";
}

/** Makes the turn's next request a correction. Returns the fields, if it asks for those alone. */
export function askToCorrect(turn: Turn, course: Course, open: Rejection, fieldsOnly: boolean): string[] | undefined {
  const { contract, candidate, reply } = open;
  const fields = fieldsOnly ? failingFields(open) : undefined;
  const ask = correctionPrompt({
    problems: candidate.problems,
    earlier: course.rejections.flatMap((one) => (one.contract === contract ? one.candidate.problems : [])),
    isCall: !isOnAnswer(contract),
    fields,
    language: languageOfTurn(turn),
  });
  turn.first.holdsBack = true;
  turn.followUp({ said: reply, ask });
  const prompt = redact(ask).slice(0, LONGEST_IN_JOURNAL);
  turn.record("correct", turn.attempts + 1, undefined, { contract: contract.name, prompt });
  return fields;
}
