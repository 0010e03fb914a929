import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Language } from "../../journal/causes.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { writeWhole } from "../../system/write-whole.ts";
import type { Patient } from "../patient.ts";
import type { HealResult } from "../result.ts";
import { reportText } from "./report-text.ts";

const MOST_REPORTS = 50;
const REPORT_NAME = /^\d{8}T\d{9}Z-(?:repair|diagnosis)-[\w-]*\.md$/;

/** Returns its path. Writing the same result again replaces the file. Throws if it cannot be written. */
export function writeReport(patient: Patient, result: HealResult, language: Language): string {
  const folder = join(patient.home, "reports");
  const time = new Date(result.at).toISOString().replace(/[-:.]/g, "");
  const kind = result.status === "unrepaired" ? "diagnosis" : "repair";
  const name = `${time}-${kind}-${result.id.replace(/[^\w-]/g, "").slice(-4)}.md`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const others = readdirSync(folder).filter((other) => other !== name && REPORT_NAME.test(other));
  for (const old of others.sort().slice(0, 1 - MOST_REPORTS)) attempt(() => rmSync(join(folder, old)));
  writeWhole(join(folder, name), reportText(patient, result, language), { mode: 0o600, fsync: false });
  return join(folder, name);
}
