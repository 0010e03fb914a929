import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import { parseJson } from "../../protocols/json.ts";
import { writeWhole } from "../../system/write-whole.ts";
import type { Finding } from "../finding.ts";
import type { Ward } from "../patient.ts";
import type { Repair } from "../result.ts";
import { MB } from "../storage/wording.ts";

// Records are files, since a repair has to work, and be undone, while our own database is broken too.

const RECORD = "repair.json";
const MOST_RECORDS = 1000;
/** The share of `snapshots_mb` that the copies kept for `undo` may take. */
const SHARE_FOR_COPIES = 0.25;

/** What a repair changed. `copy` and `after` name files in the record's folder, or are paths on another disk. */
export type Kept =
  /** With no `copy`, there was no such file. `stamp` tells whether it has changed since the repair. */
  | { is: "content"; file: string; copy?: string; after?: string; stamp?: string }
  | { is: "mode"; file: string; mode: number }
  | { is: "aside"; file: string; as: string }
  /** Changed in place. With no `copy`, no disk had room for one. */
  | { is: "database"; file: string; copy?: string; stamp?: string }
  /** Likewise. With `tailBytes`, the copy holds only so much of the log's end. */
  | { is: "archive"; file: string; copy?: string; tailBytes?: number };

export function hasNoCopy(kept: Kept): boolean {
  return (kept.is === "archive" || kept.is === "database") && !kept.copy;
}

export interface RepairRecord extends Repair {
  version: 1;
  /** The heal that made it. */
  heal: string;
  configFile: string;
  kept: Kept[];
}

/** Ids sort by time. */
export function newId(): string {
  return `${new Date()
    .toISOString()
    .replace(/\D/g, "")
    .slice(2)
    .replace(/^\d{6}/, "$&-")}-${randomBytes(2).toString("hex")}`;
}

export function folderOf(home: string, id: string): string {
  return join(home, "repairs", id);
}

export function saveRecord(home: string, record: RepairRecord): void {
  const folder = folderOf(home, record.id);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeWhole(join(folder, RECORD), `${JSON.stringify(record, null, 2)}\n`, { mode: 0o600 });
}

/** On a full disk the heal's result still tells of the repair. */
export function saveIfRoom(home: string, record: RepairRecord): void {
  attempt(() => saveRecord(home, record));
}

/** Oldest first. A folder with no record is one that a kill left before anything was changed. */
export function readRecords(home: string): RepairRecord[] {
  return idsIn(home).flatMap((id) => {
    const file = join(folderOf(home, id), RECORD);
    const record = existsSync(file) ? (parseJson(readFileSync(file, "utf8")) as RepairRecord | undefined) : undefined;
    return record?.version === 1 ? [record] : [];
  });
}

export function recordsOf({ home, install }: Ward): RepairRecord[] {
  return readRecords(home).filter(({ configFile }) => configFile === install.configFile);
}

export function newRecord(
  { install }: Ward,
  heal: string,
  repair: Pick<Repair, "finding" | "fix" | "kind">,
): RepairRecord {
  const { configFile } = install;
  return { version: 1, id: newId(), at: Date.now(), heal, configFile, ...repair, state: "applying", kept: [] };
}

/** For a fix that the owner made with a coding agent, outside our actions. There is nothing to undo it with. */
export function recordAssistedFix(
  ward: Ward,
  { summary, findings }: { summary: string; findings: Omit<Finding, "fixes">[] },
): void {
  const fix = { summary: { en: summary, zh: summary }, actions: [] };
  const heal = newId();
  for (const finding of findings) {
    saveRecord(ward.home, { ...newRecord(ward, heal, { finding, fix, kind: "assisted" }), state: "kept" });
  }
}

/** Drops the oldest copies, and much later their records. Those of `sparedHeal` stay whatever their size. */
export function pruneRecords({ home, settings }: Ward, sparedHeal: string): void {
  for (const id of idsIn(home).slice(0, -MOST_RECORDS)) rmSync(folderOf(home, id), { recursive: true, force: true });
  let room = settings.snapshots_mb * MB * SHARE_FOR_COPIES;
  for (const record of readRecords(home).toReversed()) {
    const { id, heal } = record;
    const names = readdirSync(folderOf(home, id)).filter((name) => name !== RECORD);
    const copies = [
      ...names.map((name) => join(folderOf(home, id), name)),
      ...copiesElsewhere(record),
      ...spareDatabases(record),
    ];
    const size = copies.reduce((sum, copy) => sum + statSync(copy).size, 0);
    if (size <= room) room -= size;
    else if (heal !== sparedHeal) for (const copy of copies) rmSync(copy);
  }
}

function copiesElsewhere({ kept }: RepairRecord): string[] {
  return kept.flatMap((one) =>
    "copy" in one && one.copy && isAbsolute(one.copy) && existsSync(one.copy) ? [one.copy] : [],
  );
}

/** A rebuilt database has every row of the one that was set aside for it. A corrupt one may have the only ones. */
function spareDatabases({ state, fix, kept }: RepairRecord): string[] {
  const isRebuilt = state === "kept" && fix.actions.every((action) => action.do === "memory.rebuild");
  return isRebuilt ? kept.flatMap((one) => (one.is === "aside" && existsSync(one.as) ? [one.as] : [])) : [];
}

function idsIn(home: string): string[] {
  const folder = join(home, "repairs");
  return existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => /^\d{6}-/.test(name))
        .sort()
    : [];
}
