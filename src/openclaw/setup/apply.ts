import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { ensureHome } from "../../config/home.ts";
import { readRoutes, writeRoutes } from "../../config/routes.ts";
import { writeWhole } from "../../system/write-whole.ts";
import { assertWritable, backUp, writeAll } from "../config/write.ts";
import type { Plan, Target } from "./plan.ts";
import { readReceipt, writeReceipt } from "./receipt.ts";

/** Returns the folder of the backup, if a file of OpenClaw's was changed. */
export function applyPlan({ home, install, env }: Target, plan: Plan): string | undefined {
  if (plan.files.length > 0 && (env.OPENCLAW_CONFIG_READONLY === "1" || env.OPENCLAW_NIX_MODE === "1")) {
    throw new Error(
      "OpenClaw's config is marked read-only (OPENCLAW_CONFIG_READONLY or OPENCLAW_NIX_MODE). Nothing was changed.",
    );
  }
  assertWritable(plan.files);
  ensureHome(home);
  const backup = plan.files.length > 0 ? backUp(home, plan.files) : undefined;
  const earlier = { routes: readRoutes(home), receipt: readReceipt(home, install) };

  // A running gateway reloads at once, so its routes must be there first. A crash leaves a receipt for either state.
  writeRoutes(home, plan.routes);
  for (const [file, text] of plan.newFiles) {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeWhole(file, text, existsSync(file) ? {} : { mode: 0o600 });
  }
  writeReceipt(home, install, [...earlier.receipt, ...plan.receipt]);
  try {
    writeAll(plan.files);
  } catch (error) {
    writeRoutes(home, earlier.routes);
    writeReceipt(home, install, earlier.receipt);
    throw error;
  }
  writeReceipt(home, install, plan.receipt);
  return backup;
}
