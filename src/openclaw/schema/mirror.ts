import { constants, copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { STATE_DATABASE } from "../databases.ts";

/** Where OpenClaw installs plugins. */
export const PLUGIN_FOLDERS = ["extensions", "npm", "git"];
/** It lists the installed plugins. */
const DATABASE = [STATE_DATABASE, `${STATE_DATABASE}-wal`];

/**
 * A stand-in for the state folder, with the same plugins. Even to validate, OpenClaw opens its database, which touches
 * the files beside it.
 */
export function mirrorState(stateDir: string, withDatabase: boolean): { folder: string; remove(): void } {
  const folder = mkdtempSync(join(tmpdir(), "clawmend-state-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  const present = (names: string[]): string[] => names.filter((name) => existsSync(join(stateDir, name)));
  try {
    for (const name of present(PLUGIN_FOLDERS)) symlinkSync(join(stateDir, name), join(folder, name), "junction");
    for (const name of withDatabase ? present(DATABASE) : []) {
      mkdirSync(join(folder, "state"), { recursive: true, mode: 0o700 });
      copyFileSync(join(stateDir, name), join(folder, name), constants.COPYFILE_FICLONE);
    }
  } catch (error) {
    remove();
    throw error;
  }
  return { folder, remove };
}
