import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readTextFile } from "../../config/text-file.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { type ConfigDocument, loadDocument } from "../../openclaw/config/document.ts";
import { valueAt } from "../../openclaw/config/path.ts";
import { writeWhole } from "../../system/write-whole.ts";
import type { Patient } from "../patient.ts";
import { issuesOf } from "./oracle.ts";

export interface Snapshot {
  /** The name of its file. */
  id: string;
  at: number;
  config: ConfigDocument;
}

const MOST_SNAPSHOTS = 20;

/** Keeps the config and the files that it includes, unless OpenClaw would refuse them. */
export async function saveGoodConfig(patient: Patient): Promise<void> {
  const { config } = patient;
  if (!config || !(await isGood(patient, config))) return;
  const folder = folderOf(patient);
  const { file, json } = storedAs(patient, config);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (filesIn(folder).some((one) => one.file === file)) utimesSync(file, new Date(), new Date());
  else writeWhole(file, json, { mode: 0o600 });
  for (const old of filesIn(folder).slice(MOST_SNAPSHOTS)) rmSync(old.file, { force: true });
}

/** Whether the config is, byte for byte, one that was kept as good. */
export function isKnownGood(place: Pick<Patient, "home" | "install">): boolean {
  return attempt(() => existsSync(storedAs(place, loadDocument(place.install.configFile)).file)) ?? false;
}

/** Ours and OpenClaw's own backups, newest first. Each parses. */
export function* snapshotsOf(patient: Patient): Generator<Snapshot> {
  const root = patient.install.configFile;
  const ours = filesIn(folderOf(patient));
  const isBackup = (file: string): boolean => file === `${root}.last-good` || file.startsWith(`${root}.bak`);
  const all = [...ours, ...filesIn(dirname(root), isBackup)].sort((a, b) => b.at - a.at);
  for (const one of all) {
    try {
      const texts = ours.includes(one) ? JSON.parse(readFileSync(one.file, "utf8")) : [[root, readTextFile(one.file)]];
      yield { id: basename(one.file), at: one.at, config: loadDocument(root, new Map(texts)) };
    } catch {
      // What ruined the config may have reached its copies.
    }
  }
}

/** The last config that seems to have worked. It only gives hints, so OpenClaw is not asked about it. */
export function earlierConfig(patient: Patient): ConfigDocument | undefined {
  for (const { config } of snapshotsOf(patient)) if (hasMode(config)) return config;
  return undefined;
}

export async function isGood(patient: Patient, config: ConfigDocument): Promise<boolean> {
  return hasMode(config) && ((await issuesOf(patient, config.data)) ?? []).length === 0;
}

export function hasMode({ data }: ConfigDocument): boolean {
  return valueAt(data, ["gateway", "mode"]) !== undefined;
}

function storedAs(place: Pick<Patient, "home" | "install">, config: ConfigDocument): { file: string; json: string } {
  const json = JSON.stringify([...config.texts]);
  return { file: join(folderOf(place), `config-${hash("sha256", json).slice(0, 12)}.json`), json };
}

function folderOf({ home, install }: Pick<Patient, "home" | "install">): string {
  return join(home, "good-configs", hash("sha256", install.configFile).slice(0, 12));
}

function filesIn(folder: string, isWanted = (file: string) => file.endsWith(".json")): { file: string; at: number }[] {
  try {
    return readdirSync(folder)
      .map((name) => join(folder, name))
      .filter(isWanted)
      .map((file) => ({ file, at: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .sort((a, b) => b.at - a.at);
  } catch {
    return [];
  }
}
