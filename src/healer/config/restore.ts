import type { Words } from "../../journal/causes.ts";
import { isObject } from "../../protocols/json.ts";
import type { Fix } from "../finding.ts";
import type { Patient } from "../patient.ts";
import { timeText } from "../words.ts";
import { configFiles } from "./files.ts";
import { type Restored, restoredFrom, stampOfFiles } from "./rewrite.ts";
import { isGood, snapshotsOf } from "./snapshots.ts";

/** OpenClaw writes these by itself, so a config with nothing else holds nothing of the user's. */
const BOOKKEEPING = ["$schema", "meta", "wizard", "update"];

export function isBlank(data: unknown): boolean {
  return !isObject(data) || Object.keys(data).every((key) => BOOKKEEPING.includes(key));
}

/** From the newest snapshot with which OpenClaw would start. */
export async function bestRestore(patient: Patient): Promise<Restored | undefined> {
  const files = configFiles(patient.install.configFile);
  for (const snapshot of snapshotsOf(patient)) {
    try {
      const restore = restoredFrom(snapshot, files);
      if (await isGood(patient, restore.config)) return restore;
    } catch {
      // It lacks the broken file.
    }
  }
  return undefined;
}

export async function restoreFixes(patient: Patient, needsOwner?: Words): Promise<Fix[]> {
  const over = stampOfFiles(configFiles(patient.install.configFile));
  const snapshot = (await bestRestore(patient))?.snapshot;
  if (!snapshot) return [];
  const when = timeText(snapshot.at);
  const summary = {
    en: `Restore the config of ${when} (${snapshot.id}), and keep the broken file beside it`,
    zh: `恢复 ${when} 的配置（${snapshot.id}），损坏的文件保留在原目录`,
  };
  return [{ summary, actions: [{ do: "config.restore", snapshot: snapshot.id, over }], needsOwner }];
}
