import {
  chmodSync,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isWithin } from "../../system/is-within.ts";
import type { Patient } from "../patient.ts";
import { isCorruption } from "../storage/databases/inspect.ts";
import { bytesOf, copyDatabase } from "../storage/databases/read.ts";
import { hasRoom } from "../storage/disk/space.ts";
import {
  agentsOf,
  configFilesOf,
  credentialsOf,
  databasesOf,
  pathsIn,
  realPath,
  SIDE_FILES,
} from "../storage/layout.ts";
import { sizeText } from "../storage/wording.ts";

const BESIDE_CONFIG = /^\.env$|\.key$|\.json(?:\.bak(?:\.\d+)?|\.last-good)?$/;

/**
 * Copies the config, the credentials and the databases to a new owner-only folder, and returns it. The gateway may be
 * running, and `openclaw` is not run. It throws, and leaves nothing, unless everything was copied.
 */
export async function backUpInstall(patient: Patient): Promise<string> {
  const { home, install, openclaw } = patient;
  const backups = join(home, "backups");
  mkdirSync(backups, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(backups, `install-${new Date().toISOString().replace(/[:.]/g, "-")}-`));
  const origins: Record<string, string> = {};
  const placeFor = (file: string): string => {
    const name = isWithin(install.stateDir, file)
      ? join("state-folder", relative(install.stateDir, file))
      : join("elsewhere", file.replace(":", ""));
    origins[name] = file;
    mkdirSync(dirname(join(folder, name)), { recursive: true, mode: 0o700 });
    return join(folder, name);
  };
  const copyFile = (file: string, to: string): void => {
    copyFileSync(file, to);
    chmodSync(to, 0o600);
  };

  try {
    const databases = databasesOf(patient)
      .map(({ file }) => file)
      .filter(isThere);
    const files = plainFilesOf(patient);
    if (databases.length + files.length === 0) throw new Error(`there is nothing in ${install.stateDir}`);
    const bytes = [...databases, ...files].reduce((sum, file) => sum + bytesOf(file), 0);
    if (!hasRoom(folder, bytes)) throw new Error(`it needs ${sizeText(bytes)}, and ${backups} has no room`);
    for (const file of files) copyFile(file, placeFor(file));
    for (const file of databases) {
      const to = placeFor(file);
      await copyDatabase(file, to).catch((error) => {
        if (!isCorruption(error)) throw new Error(`${file}: ${error.message}`);
        // A recovery tool may still get something out of it.
        for (const suffix of ["", ...SIDE_FILES])
          if (existsSync(realPath(file) + suffix)) copyFile(realPath(file) + suffix, to + suffix);
      });
    }
    const manifest = { openclaw: openclaw?.version, files: origins };
    writeFileSync(join(folder, "manifest.json"), `${JSON.stringify(manifest, null, 2)}\n`, { mode: 0o600 });
    return folder;
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw new Error(`No backup was made: ${(error as Error).message}`, { cause: error });
  }
}

function plainFilesOf(patient: Patient): string[] {
  const { stateDir } = patient.install;
  const agents = agentsOf(patient);
  const loose = [stateDir, ...agents.map(({ folder }) => folder)]
    .flatMap(pathsIn)
    .filter((file) => BESIDE_CONFIG.test(basename(file)));
  // The databases refer to old transcripts in `sessions/cold`.
  const folders = [
    credentialsOf(patient),
    join(stateDir, "identity"),
    ...agents.map(({ id }) => join(stateDir, "agents", id, "sessions/cold")),
  ];
  const all = [...configFilesOf(patient), ...loose, ...folders.filter(isThere).flatMap(filesUnder)];
  return [...new Set(all)].filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
}

function filesUnder(folder: string): string[] {
  return readdirSync(folder)
    .map((name) => join(folder, name))
    .flatMap((path) => (lstatSync(path).isDirectory() ? filesUnder(path) : [path]));
}

/** It throws for a folder that is closed to us, which must not pass for an empty one. */
function isThere(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false }) !== undefined;
}
