import { statSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../config/usage-error.ts";
import { heal } from "../healer/heal.ts";
import type { Ward } from "../healer/patient.ts";
import type { Language } from "../journal/causes.ts";
import { healLines, healView } from "./healer-lines.ts";
import { type JsonOption, print } from "./print.ts";
import { findWard, styleOf } from "./ward.ts";

export interface HealCommandOptions extends JsonOption {
  profile?: string;
  language?: Language;
  dryRun?: boolean;
  restart: boolean;
  network: boolean;
  attach: string[];
  testTrigger?: boolean;
}

export async function healCommand(symptom: string, options: HealCommandOptions): Promise<void> {
  const { profile, dryRun, restart, network, attach } = options;
  const ward = findWard(profile, options.language);
  if (options.testTrigger) return proveChain(ward, options);
  for (const file of attach) {
    const stats = statSync(file, { throwIfNoEntry: false });
    const problem = stats ? "is a folder or a pipe, not a file" : "no such file";
    if (!stats?.isFile()) throw new UsageError(`--attach ${file}: ${problem}. Nothing was changed.`);
  }
  if (attach.length > 0) await warnOfLosses(attach);
  const attachments = attach.map((file) => resolve(file));
  const result = await heal(ward, { trigger: "owner", symptom, attachments, dryRun, restart, network });
  const style = styleOf(ward, symptom);
  print(options, healView(result, style), () => healLines(result, style, dryRun));
  if (result.status === "unrepaired") process.exitCode = 1;
}

async function warnOfLosses(files: string[]): Promise<void> {
  const { readAttachments } = await import("../healer/escalation/attachments.ts");
  const { texts, leftOut } = readAttachments(files, (text) => text);
  for (const name of leftOut) {
    console.error(`--attach ${name}: left out. Up to four are sent, each UTF-8 text or an image of at most 3.75 MB.`);
  }
  for (const { name } of texts.filter(({ lines }) => lines.some((line) => line.includes("\ufffd")))) {
    console.error(`--attach ${name}: is not UTF-8 text, so some characters are lost. Save it as UTF-8.`);
  }
}

async function proveChain(ward: Ward, options: JsonOption): Promise<void> {
  const { testTrigger } = await import("../healer/watch/test-trigger.ts");
  const { ok, steps } = await testTrigger(ward);
  const { language } = styleOf(ward);
  const shown = steps.map((step) => ({ ok: step.ok, text: step.text[language] }));
  print(options, { ok, steps: shown }, () => shown.map((step) => `${step.ok ? "✓" : "✗"} ${step.text}`));
  if (!ok) process.exitCode = 1;
}
