import { statSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../config/usage-error.ts";
import { heal } from "../healer/heal.ts";
import type { Ward } from "../healer/patient.ts";
import { healLines, healView } from "./healer-lines.ts";
import { type JsonOption, print } from "./print.ts";
import { findWard, styleOf } from "./ward.ts";

export interface HealCommandOptions extends JsonOption {
  profile?: string;
  dryRun?: boolean;
  restart: boolean;
  network: boolean;
  attach: string[];
  testTrigger?: boolean;
}

export async function healCommand(symptom: string, options: HealCommandOptions): Promise<void> {
  const { profile, dryRun, restart, network, attach } = options;
  const ward = findWard(profile);
  if (options.testTrigger) return proveChain(ward, options);
  const missing = attach.find((file) => !statSync(file, { throwIfNoEntry: false })?.isFile());
  if (missing !== undefined) throw new UsageError(`--attach ${missing}: no such file. Nothing was changed.`);
  const attachments = attach.map((file) => resolve(file));
  const result = await heal(ward, { trigger: "owner", symptom, attachments, dryRun, restart, network });
  const style = styleOf(ward, symptom);
  print(options, healView(result, style), () => healLines(result, style, dryRun));
  if (result.status === "unrepaired") process.exitCode = 1;
}

async function proveChain(ward: Ward, options: JsonOption): Promise<void> {
  const { testTrigger } = await import("../healer/watch/test-trigger.ts");
  const { ok, steps } = await testTrigger(ward);
  const { language } = styleOf(ward);
  const shown = steps.map((step) => ({ ok: step.ok, text: step.text[language] }));
  print(options, { ok, steps: shown }, () => shown.map((step) => `${step.ok ? "✓" : "✗"} ${step.text}`));
  if (!ok) process.exitCode = 1;
}
