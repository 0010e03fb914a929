import { hash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { attempt } from "../../../openclaw/attempt.ts";
import { asObject, asString } from "../../../protocols/json.ts";
import type { Patient } from "../../patient.ts";
import { type Database, databasesOf, pathsIn, uniqueBy } from "../layout.ts";
import { readDatabase } from "./read.ts";
import type { Identity } from "./schema.ts";

/** An earlier copy of a database. */
export interface Copy {
  file: string;
  at: number;
  bytes: number;
  /** One of OpenClaw's that this install has no record of. Its manifest does not say which install made it. */
  isStray?: boolean;
}

const BACKUP_FOLDER = /backup|snapshot/i;

export function snapshotsRoot(home: string): string {
  return join(home, "database-snapshots");
}

export function snapshotFolder(home: string, { file, agent }: Database): string {
  return join(snapshotsRoot(home), `${agent?.id ?? "state"}-${shortHash(file)}`);
}

/** The name tells when it was taken, and of which content. */
export function snapshotName(at: number, stamp: string): string {
  return `${at}-${shortHash(stamp)}.sqlite`;
}

/** Newest first. */
export function snapshotsIn(folder: string): Copy[] {
  return pathsIn(folder)
    .filter((file) => /^\d+-\w+\.sqlite$/.test(basename(file)))
    .map((file) => ({ file, at: Number.parseInt(basename(file), 10), bytes: attempt(() => statSync(file).size) ?? 0 }))
    .sort((a, b) => b.at - a.at);
}

/** Ours, and those of `openclaw backup sqlite`, newest first. None has been checked. */
export async function copiesOf(patient: Patient, database: Database): Promise<Copy[]> {
  const { userHome, stateDir } = patient.install;
  const recorded = await recordedBackups(patient);
  const repositories = [userHome, stateDir].flatMap(pathsIn).filter((folder) => BACKUP_FOLDER.test(basename(folder)));
  const strays = repositories.flatMap(pathsIn).flatMap((folder) => [folder, ...pathsIn(folder)]);
  const theirs = [...recorded, ...strays].flatMap((folder) =>
    backupIn(folder, database).map((copy) => ({ ...copy, isStray: !recorded.includes(folder) })),
  );
  const all = [...snapshotsIn(snapshotFolder(patient.home, database)), ...theirs];
  return uniqueBy(all, ({ file }) => file).sort((a, b) => b.at - a.at);
}

/** Whether a copy is of this database, in a layout that the installed OpenClaw can read. */
export function fits(identity: Identity | undefined, { role, agent }: Database, newestVersion: number): boolean {
  return identity?.role === role && identity.agentId === (agent?.id ?? null) && identity.version <= newestVersion;
}

/** The state database lists them, and may be the damaged one. */
async function recordedBackups(patient: Patient): Promise<string[]> {
  const state = databasesOf(patient).filter(({ role }) => role === "global");
  const files = state.flatMap((one) => [one, ...snapshotsIn(snapshotFolder(patient.home, one))]);
  const query = "SELECT archive_path FROM backup_runs WHERE status = 'ok'";
  const lists = files.map(({ file }) =>
    readDatabase(file, (database) => database.prepare(query).all()).catch(() => []),
  );
  return (await Promise.all(lists)).flat().map((row) => asString(row.archive_path));
}

function backupIn(folder: string, { role, agent }: Database): Copy[] {
  const manifest = asObject(attempt(() => JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"))));
  const [of, at, file] = [
    asObject(manifest.database),
    Date.parse(asString(manifest.createdAt)),
    join(folder, "database.sqlite"),
  ];
  return of.role === role && of.agentId === agent?.id && at && existsSync(file)
    ? [{ file, at, bytes: statSync(file).size }]
    : [];
}

function shortHash(text: string): string {
  return hash("sha256", text).slice(0, 12);
}
