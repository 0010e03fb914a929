import { existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { HOUR_MS } from "../../system/time.ts";
import type { Patient } from "../patient.ts";
import { type Copy, snapshotFolder, snapshotName, snapshotsIn, snapshotsRoot } from "./databases/copies.ts";
import { isCorruption } from "./databases/inspect.ts";
import { bytesOf, copyDatabase, stampOf } from "./databases/read.ts";
import { checkDatabase, noteVerdict } from "./databases/verdicts.ts";
import { hasRoom } from "./disk/space.ts";
import { type Database, databasesOf, pathsIn, SIDE_FILES } from "./layout.ts";
import { MB } from "./wording.ts";

export interface SnapshotResult {
  file: string;
  outcome: "taken" | "unchanged" | "damaged" | "over_budget" | "no_room" | "failed";
  error?: string;
}

const KEPT_EACH = 3;
const SPARE_BYTES = 500 * MB;
const ABANDONED_AFTER_MS = HOUR_MS;

/** Safe while the gateway runs. An old snapshot goes only after a newer one has passed the checks. It never throws. */
export async function snapshotDatabases(patient: Patient): Promise<SnapshotResult[]> {
  const results: SnapshotResult[] = [];
  for (const database of databasesOf(patient)) {
    const { file, role, agent } = database;
    if (role === "quarantine" || agent?.isLeftOver || !existsSync(file) || bytesOf(file) === 0) continue;
    try {
      results.push({ file, outcome: await snapshot(patient, database) });
    } catch (error) {
      results.push({ file, outcome: isCorruption(error) ? "damaged" : "failed", error: (error as Error).message });
    }
  }
  return results;
}

async function snapshot({ home, settings }: Patient, database: Database): Promise<SnapshotResult["outcome"]> {
  const { file } = database;
  const [folder, stamp, budget] = [snapshotFolder(home, database), stampOf(file), settings.snapshots_mb * MB];
  const [newest] = snapshotsIn(folder);
  if (newest && basename(newest.file) === snapshotName(newest.at, stamp)) return "unchanged";
  const others = pathsIn(snapshotsRoot(home)).filter((other) => other !== folder);
  const allowed = budget - total(others.flatMap((other) => snapshotsIn(other).slice(0, 1)));
  if (statSync(file).size > allowed) return "over_budget";

  mkdirSync(folder, { recursive: true, mode: 0o700 });
  removeAbandonedDrafts(folder);
  if (!hasRoom(folder, bytesOf(file) + SPARE_BYTES)) return "no_room";
  // The order of snapshots must hold even if the clock was set back.
  const name = join(folder, snapshotName(Math.max(Date.now(), (newest?.at ?? 0) + 1), stamp));
  const draft = `${name}.${process.pid}.draft`;
  try {
    await copyDatabase(file, draft);
    const verdict = await checkDatabase(draft);
    noteVerdict(home, file, { stamp, verdict });
    if (verdict.damage || verdict.identity?.role !== database.role) return "damaged";
    if (statSync(draft).size > allowed) return "over_budget";
    renameSync(draft, name);
  } finally {
    for (const suffix of ["", ...SIDE_FILES]) rmSync(draft + suffix, { force: true });
  }
  prune(home, budget);
  return "taken";
}

function prune(home: string, budget: number): void {
  const lists = pathsIn(snapshotsRoot(home)).map(snapshotsIn);
  let bytes = total(lists.flat());
  const remove = (copy: Copy): void => {
    rmSync(copy.file, { force: true });
    bytes -= copy.bytes;
  };
  const spare: Copy[] = [];
  const fullest: Copy[] = [];
  for (const [newest, ...older] of lists) {
    // After a database has been wiped, its sound but empty snapshots must not push out the one that holds it all.
    const [full] = older.filter((copy) => copy.bytes > 2 * (newest?.bytes ?? 0)).sort((a, b) => b.bytes - a.bytes);
    const rest = older.filter((copy) => copy !== full);
    if (full) fullest.push(full);
    spare.push(...rest.slice(0, KEPT_EACH - 1));
    rest.slice(KEPT_EACH - 1).forEach(remove);
  }
  for (const copy of [...spare.sort((a, b) => a.at - b.at), ...fullest]) if (bytes > budget) remove(copy);
}

function removeAbandonedDrafts(folder: string): void {
  for (const file of pathsIn(folder).filter((path) => basename(path).includes(".draft"))) {
    if (Date.now() - statSync(file).mtimeMs > ABANDONED_AFTER_MS) rmSync(file, { force: true });
  }
}

function total(copies: Copy[]): number {
  return copies.reduce((sum, { bytes }) => sum + bytes, 0);
}
