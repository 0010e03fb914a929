import type { ModelChoice } from "../../config/models.ts";
import type { Checked } from "../contracts/check.ts";
import type { Candidate, Problem } from "../judgement.ts";
import { agreeInSubstance } from "../rules/models/agreement.ts";
import { brief } from "../rules/models/ask.ts";
import type { Models, Notation } from "../rules/rule.ts";
import { compareValues } from "../values/compare.ts";

const IN_SUBSTANCE: Problem = {
  rule: "confidence",
  kind: "disputed",
  message: { en: "differs in substance from the first answer", zh: "与第一份回答有实质差异" },
};

export interface FirstAnswer {
  text: string;
  checked: Checked;
  notation: Notation;
  now: number;
  /** The plain checks that it passed. */
  check(text: string): Checked;
}

/** A second answer to the task. It has no problems if it meets the contract and agrees with the first. */
export async function secondOpinion(
  first: FirstAnswer,
  models: Models,
  again: NonNullable<Models["again"]>,
  model: ModelChoice | undefined,
): Promise<Candidate> {
  let second = await again(model);
  let checked = first.check(second.text);
  if (checked.problems.some(({ kind }) => kind === "form")) {
    second = await again(model);
    checked = first.check(second.text);
  }
  if (checked.problems.length > 0 || second.text.trim() === first.text.trim()) {
    return { ...second, problems: checked.problems };
  }

  const fields = first.checked.named.map((field) => {
    const [ours, theirs] = [valueIn(first.checked, field), valueIn(checked, field)];
    return { field, ours, theirs, comparison: compareValues(ours, theirs, first.notation, first.now) };
  });
  const problems = fields
    .filter(({ comparison }) => comparison === "different")
    .map(({ field, ours, theirs }): Problem => {
      const [was, is] = [brief(ours), brief(theirs)];
      const message = { en: `is ${is}, but the first answer has ${was}`, zh: `为 ${is}，而第一份回答为 ${was}` };
      return { field, rule: "confidence", kind: "disputed", message };
    });
  const areSame =
    fields.some(({ ours }) => ours !== undefined) && fields.every(({ comparison }) => comparison === "same");
  if (problems.length > 0 || areSame) return { ...second, problems };
  return {
    ...second,
    problems: (await agreeInSubstance(models, model, first.text, second.text)) ? [] : [IN_SUBSTANCE],
  };
}

function valueIn({ fields }: Checked, field: string): unknown {
  const values = fields.get(field) ?? [];
  return values.length > 1 ? values : values[0];
}
