import { z } from "zod";
import { modelChoice } from "../../../config/models.ts";
import type { Words } from "../../../journal/causes.ts";
import { type Comparison, compareValues } from "../../values/compare.ts";
import { decimal, distance, order, product, shifted } from "../../values/decimal.ts";
import { numbersOf, readNumber } from "../../values/number.ts";
import { areAlike, type Unit } from "../../values/units.ts";
import type { ModelRule, Scene } from "../rule.ts";
import { agreeInSubstance } from "./agreement.ts";
import { askAndRead, asText, brief, Inconclusive, quoted } from "./ask.ts";
import { statedValue } from "./stated-value.ts";

const LONGEST_SHOWN = 100_000;
const CUT: Words = {
  en: "a second answer differs, but the text was too long to show the model whole",
  zh: "复核结果不同，但文本过长，未能完整提供给模型",
};
const TOLERANCE_HINT = "expected a number such as 0.01, or a share such as 1%";

const tolerance = z
  .union([z.number().min(0), z.string().regex(/^\d+(?:\.\d+)?\s?%?$/, TOLERANCE_HINT)], { error: TOLERANCE_HINT })
  .transform((written) => ({ size: decimal(Number.parseFloat(String(written))), isShare: /%/.test(String(written)) }));
type Tolerance = z.output<typeof tolerance>;

/** Without a source it shows `scene.output`, so the caller must have blanked the field there. */
export const crossCheck = z
  .strictObject({
    type: z.string(),
    prompt: z.string().regex(/\S/, "expected the question to ask"),
    model: modelChoice.optional(),
    tolerance: tolerance.optional(),
  })
  .transform(
    ({ type, prompt, model, tolerance }): ModelRule => ({
      type,
      async consult(value, scene, models) {
        const second = await askAndRead(models, questionOf(prompt, value, scene), model, (answer) =>
          statedValue(answer, value, scene),
        );
        const comparison = compare(value, second, scene, tolerance);
        if (comparison === "same") return undefined;
        if (comparison === "unclear" && (await agreeInSubstance(models, model, asText(value), asText(second)))) {
          return undefined;
        }
        if (materialOf(scene).length > LONGEST_SHOWN) throw new Inconclusive(CUT);
        return {
          en: `is ${brief(value)}, but an independent check gave ${brief(second)}`,
          zh: `为 ${brief(value)}，但独立复核的结果是 ${brief(second)}`,
        };
      },
    }),
  );

function materialOf({ source, output }: Scene): string {
  return source || output;
}

function questionOf(prompt: string, value: unknown, scene: Scene): string {
  const material = materialOf(scene);
  const half = LONGEST_SHOWN / 2;
  const shown =
    material.length > LONGEST_SHOWN ? `${material.slice(0, half)}\n[…]\n${material.slice(-half)}` : material;
  const parts = [
    shown && quoted({ [scene.source ? "source" : "document"]: shown.toWellFormed() }),
    Array.isArray(value) && "Answer with a JSON list.",
    prompt,
  ];
  return parts.filter(Boolean).join("\n\n");
}

function compare(a: unknown, b: unknown, scene: Scene, tolerance: Tolerance | undefined): Comparison {
  const comparison = compareValues(a, b, scene.notation, scene.now);
  if (comparison === "same" || !tolerance) return comparison;
  const [ours, theirs] = [[a].flat(), [b].flat()];
  const areClose = ours.every((one, index) => isWithin(tolerance, one, theirs[index], scene));
  return ours.length === theirs.length && areClose ? "same" : comparison;
}

function isWithin({ size, isShare }: Tolerance, a: unknown, b: unknown, { notation, now }: Scene): boolean {
  const [ours, theirs] = [readNumber(a, notation), readNumber(b, notation)];
  const [one, other] = [ours[0], theirs[0]];
  if (one === undefined || other === undefined || ours.length + theirs.length > 2) return false;
  if (one === other) return compareValues(a, b, notation, now) === "same";
  // $100 is not close to €101, however wide the tolerance.
  const [ourUnit, theirUnit] = [a, b].map((value) => numbersOf(String(value), notation)[0]?.unit);
  if (ourUnit && theirUnit && !areSameUnit(ourUnit, theirUnit)) return false;
  const allowed = isShare ? shifted(product(distance(other, "0"), size), -2) : size;
  return order(distance(one, other), allowed) <= 0;
}

function areSameUnit(a: Unit, b: Unit): boolean {
  return areAlike(a.dimension, b.dimension) && a.factor === b.factor;
}
