import { z } from "zod";
import { section } from "../../config/fields.ts";
import { modelChoice } from "../../config/models.ts";

const weight = z.number().min(0);
const threshold = z.number().min(0).max(1);

const settings = section({
  weights: section({ similarity: weight.default(0.6), consistency: weight.default(0.4) }).refine(
    ({ similarity, consistency }) => similarity + consistency > 0,
    "expected a weight above zero",
  ),
  thresholds: section({ cross_check: threshold.default(0.8), review: threshold.default(0.7) }),
  /** Makes the cross-check. Without it, the model that wrote the output does. */
  model: modelChoice.optional(),
});

/** `true` takes the defaults, and `false` gives no settings. */
export const confidenceSettings = z.preprocess(
  (written) => (written === true ? {} : written === false ? undefined : written),
  settings.optional(),
);

export type ConfidenceSettings = z.output<typeof settings>;
