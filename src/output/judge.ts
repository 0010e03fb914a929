import type { Words } from "../journal/causes.ts";
import { type Circumstances, weigh } from "./confidence/weigh.ts";
import { type Checked, checkOutput } from "./contracts/check.ts";
import type { Contract } from "./contracts/contract.ts";
import { replaceFields } from "./contracts/replace.ts";
import type { Judgement } from "./judgement.ts";
import { causeOf } from "./rules/models/ask.ts";
import { BLANK, blankOut } from "./rules/models/blank.ts";
import type { Models, Scene } from "./rules/rule.ts";
import { compareValues } from "./values/compare.ts";

const NO_MODEL: Words = { en: "there is no model to ask", zh: "没有可供询问的模型" };
const NOT_REACHED: Words = { en: "an earlier check got no answer", zh: "之前的一项检查没有得到结果" };

export interface JudgeOptions extends Circumstances {
  source?: string;
}

type Consultation = Checked["consultations"][number];
type Findings = Omit<Judgement, "status">;

/** Each stage runs only if the cheaper ones found nothing. No two calls to `models` overlap. */
export async function judgeOutput(contract: Contract, text: string, options: JudgeOptions): Promise<Judgement> {
  const context = { source: options.source || undefined, now: options.now };
  const check = (output: string): Checked => checkOutput(contract, output, context);
  const checked = check(text);
  const found: Findings = { problems: [...checked.problems], unchecked: [...checked.unchecked], crossChecks: [] };
  if (found.problems.length === 0)
    await consult(contract, oneForEachRule(checked.consultations), options.models, found);
  const { doubt, ...findings } = found;
  if (found.problems.length > 0) return { status: "invalid", ...findings };
  if (doubt) return { status: "doubtful", ...found };
  if (!contract.confidence) return { status: "valid", ...found };

  const weighed = await weigh(
    contract.confidence,
    { text, checked, check, notation: contract.notation, now: options.now },
    options,
  );
  return {
    status: weighed.doubt ? "doubtful" : "valid",
    problems: [],
    ...weighed,
    unchecked: [...found.unchecked, ...weighed.unchecked],
    crossChecks: [...found.crossChecks, ...weighed.crossChecks],
  };
}

async function consult(
  contract: Contract,
  all: Consultation[],
  models: Models | undefined,
  found: Findings,
): Promise<void> {
  for (const consultation of all) {
    const { field, rule, value } = consultation;
    const about = { ...(field !== undefined && { field }), rule: rule.type };
    if (!models || found.doubt) {
      found.unchecked.push({ ...about, reason: models ? NOT_REACHED : NO_MODEL });
      continue;
    }
    const scene = sceneFor(contract, consultation);
    try {
      const message = await rule.consult(value, scene, models);
      found.crossChecks.push({ ...about, agrees: !message });
      if (message) found.problems.push({ ...about, kind: "disputed", message });
    } catch (error) {
      const reason = causeOf(error);
      const name = field === undefined ? rule.type : `${rule.type} (${field})`;
      found.unchecked.push({ ...about, reason });
      found.doubt = { en: `${name} could not be checked: ${reason.en}`, zh: `${name} 未能完成：${reason.zh}` };
    }
  }
}

/** A question cannot tell a field's several values apart, so they are checked as one list, in one request. */
function oneForEachRule(consultations: readonly Consultation[]): Consultation[] {
  return [...Map.groupBy(consultations, ({ rule }) => rule).values()].map((same) => {
    const [first] = same as [Consultation];
    const isRepeated = same.every(
      ({ field, value }) =>
        field === first.field && compareValues(value, first.value, first.scene.notation, first.scene.now) === "same",
    );
    return isRepeated ? first : { ...first, field: first.scene.field, value: same.map(({ value }) => value) };
  });
}

/** A model that sees the value under test tends to repeat it. */
function sceneFor(contract: Contract, { rule, value, scene }: Consultation): Scene {
  if (rule.type !== "cross_check" || scene.source) return scene;
  if (scene.field === undefined) return { ...scene, output: "" };
  const blank = scene.field.includes("[]") ? [value].flat().map(() => BLANK) : BLANK;
  return { ...scene, output: blankOut(value, replaceFields(contract, scene.output, { [scene.field]: blank }), scene) };
}
