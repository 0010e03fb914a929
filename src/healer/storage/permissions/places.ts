import { lstatSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt } from "../../../openclaw/attempt.ts";
import { isWithin } from "../../../system/is-within.ts";
import type { Patient } from "../../patient.ts";
import { configuredLog, tempFoldersOf, tempRootOf } from "../disk/logs.ts";
import { agentsOf, configFilesOf, credentialsOf, pathsIn, realPath, workspacesOf } from "../layout.ts";
import { ownerOf } from "../owner.ts";

export const [READ, WRITE, ENTER] = [4, 2, 1];
const ALL = READ | WRITE | ENTER;

/** A file or folder that OpenClaw uses. It need not exist. */
export interface Place {
  path: string;
  /** Mode bits, as for "others". */
  needs: number;
  blocksStart?: boolean;
  /** It may be shared, or be read-only on purpose. */
  mayBeShared?: boolean;
}

/** OpenClaw writes in these, so their folders need every bit, down to this depth. */
const STATE_FOLDERS = { logs: 0, tmp: 2, cache: 1, media: 1, cron: 1, devices: 1, identity: 1, "plugin-skills": 0 };
const WRITTEN_FILE = /\.sqlite(?:-wal|-shm|-journal)?$|^sessions\.json$/;
const READ_FILE = /\.json5?$/;
const MOST_IN_FOLDER = 200;

/** Folders come before what is in them. A folder that is closed to us hides what is in it. */
export function placesOf(patient: Patient): Place[] {
  const { stateDir } = patient.install;
  const vital = (place: Place): Place => ({ ...place, blocksStart: true });
  const agents = agentsOf(patient).filter(({ isLeftOver }) => !isLeftOver);
  const log = configuredLog(patient);
  const places = [
    vital({ path: stateDir, needs: ALL }),
    ...configFilesOf(patient).map((path) => vital({ path, needs: READ })),
    { path: join(stateDir, ".env"), needs: READ },
    ...pathsIn(stateDir).flatMap((path) => (path.endsWith(".key") ? [{ path, needs: READ }] : [])),
    ...[join(stateDir, "state"), ...agents.map(({ folder }) => folder)]
      .flatMap((folder) => tree(folder, 1, false))
      .map(vital),
    { path: join(stateDir, "agents"), needs: ALL },
    ...agents.flatMap(({ id }) => [
      { path: join(stateDir, "agents", id), needs: ALL },
      ...tree(join(stateDir, "agents", id, "sessions"), 0),
    ]),
    ...tree(credentialsOf(patient), 3),
    ...Object.entries(STATE_FOLDERS).flatMap(([name, depth]) => tree(join(stateDir, name), depth)),
    ...["extensions", "skills"].map((name) => ({ path: join(stateDir, name), needs: READ | ENTER })),
    ...workspacesOf(patient).flatMap(workspacePlaces),
    ...[...(log ? [log] : []), ...["gateway.log", "gateway.err.log"].map((name) => join(stateDir, "logs", name))].map(
      (path) => ({ path, needs: WRITE }),
    ),
    ...(log && !attempt(() => lstatSync(log)) ? [{ path: dirname(log), needs: WRITE | ENTER }] : []),
    ...tempPlaces(patient),
  ];
  const ways = places.flatMap((place) => ancestorsOf(place.path).map((path) => ({ ...place, path, needs: ENTER })));
  return [...Map.groupBy([...places, ...ways], ({ path }) => path)]
    .map(([path, same]) => ({
      path,
      needs: same.reduce((bits, { needs }) => bits | needs, 0),
      blocksStart: same.some((place) => place.blocksStart),
      mayBeShared: same.every((place) => place.mayBeShared),
    }))
    .sort((a, b) => a.path.length - b.path.length);
}

/** Whether it is the install's own once links are followed. The state folder may itself be a link. */
export function ownershipTest(patient: Patient): (path: string) => boolean {
  const { stateDir } = patient.install;
  const named = [
    ...agentsOf(patient).map(({ folder }) => folder),
    ...workspacesOf(patient),
    ...configFilesOf(patient),
    ...tempFoldersOf(patient),
    credentialsOf(patient),
    configuredLog(patient) ?? stateDir,
  ];
  const outside = named
    .filter((path) => !isWithin(stateDir, path))
    .map((path) => join(realPath(dirname(path)), basename(path)));
  const roots = [realPath(stateDir), ...outside];
  return (path) => roots.some((root) => isWithin(root, realPath(path)));
}

function tree(folder: string, depth: number, hasOwnFolders = true): Place[] {
  const inside =
    depth === 0
      ? []
      : pathsIn(folder)
          .slice(0, MOST_IN_FOLDER)
          .flatMap((path): Place[] => {
            const name = basename(path);
            if (attempt(() => lstatSync(path).isDirectory())) return hasOwnFolders ? tree(path, depth - 1) : [];
            if (WRITTEN_FILE.test(name)) return [{ path, needs: READ | WRITE }];
            return READ_FILE.test(name) ? [{ path, needs: READ }] : [];
          });
  return [{ path: folder, needs: ALL }, ...inside];
}

/** Its instructions are often made read-only, to keep the agent from editing them. */
function workspacePlaces(workspace: string): Place[] {
  const folders = [workspace, join(workspace, "memory")];
  const notes = folders.flatMap((folder) =>
    pathsIn(folder)
      .filter((path) => path.endsWith(".md"))
      .slice(-MOST_IN_FOLDER),
  );
  return [...folders.map((path) => ({ path, needs: ALL })), ...notes.map((path) => ({ path, needs: READ }))].map(
    (place) => ({ ...place, mayBeShared: true }),
  );
}

/** OpenClaw mends the mode of a temp folder of its own, and passes over one of another user's if it has a second. */
function tempPlaces(patient: Patient): Place[] {
  const { uid } = ownerOf(patient.install);
  const folders = tempFoldersOf(patient);
  const areAllTaken = folders.every((folder) => (attempt(() => statSync(folder).uid) ?? uid) !== uid);
  const last = folders.slice(-1).map((path) => ({ path, needs: ALL, blocksStart: true }));
  return [{ path: tempRootOf(patient), needs: WRITE | ENTER }, ...(areAllTaken ? last : [])];
}

function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}
