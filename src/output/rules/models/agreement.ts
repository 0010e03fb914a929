import type { ModelChoice } from "../../../config/models.ts";
import type { Words } from "../../../journal/causes.ts";
import type { Models } from "../rule.ts";
import { askAndRead, bare, Inconclusive, quoted } from "./ask.ts";

const LONGEST_COMPARED = 60_000;
const TOO_LONG: Words = {
  en: "the two answers are too long for a model to compare",
  zh: "两份回答过长，无法交给模型比较",
};
const QUESTION =
  "Do the two answers agree in substance: in their facts, figures, dates and conclusions? Wording, order and detail may differ. Reply with one word: AGREE or DISAGREE.";
const DISAGREE =
  /^(?:(?:they )?(?:disagree|differ|do not agree|don't agree)|different|no(?:$|[,.])|false|不一致|不同|不相同|否)/i;
const AGREE = /^(?:(?:they )?agree|same|yes|true|一致|相同|是)/i;
const RESERVATION = /disagree|\b(?:but|except|however|or)\b|但|不一致|除了|是否/i;

/** For two answers that cannot be compared as values. */
export async function agreeInSubstance(
  models: Models,
  model: ModelChoice | undefined,
  first: string,
  second: string,
): Promise<boolean> {
  if (first.length + second.length > LONGEST_COMPARED) throw new Inconclusive(TOO_LONG);
  return askAndRead(models, `${quoted({ first, second })}\n\n${QUESTION}`, model, (answer) => {
    const verdict = bare(bare(answer).replace(/^(?:verdict|answer|结论)\W{1,4}/i, ""));
    if (DISAGREE.test(verdict)) return false;
    return AGREE.test(verdict) && !RESERVATION.test(verdict) ? true : undefined;
  });
}
