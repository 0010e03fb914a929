import type { z } from "zod";
import type { ModelRule } from "../rule.ts";
import { crossCheck } from "./cross-check.ts";
import { faithfulToSource } from "./faithful.ts";

export const MODEL_RULES: Record<string, z.ZodType<ModelRule>> = {
  cross_check: crossCheck,
  faithful_to_source: faithfulToSource,
};
