import { chownSync, statSync } from "node:fs";
import { userInfo } from "node:os";
import { attempt } from "../../openclaw/attempt.ts";
import type { Install } from "../../openclaw/install.ts";
import { isWithin } from "../../system/is-within.ts";

export interface Owner {
  uid: number;
  gid: number;
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** The user whom the gateway runs as. Windows gives every file the uid 0. */
export function ownerOf({ stateDir, userHome }: Install): Owner {
  const self = { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 };
  if (!isRoot()) return self;
  // A container's volume puts a user's folder in root's home, and one `sudo openclaw` root's folder in a user's home.
  const folders =
    isWithin(userHome, stateDir) && userHome === attempt(() => userInfo().homedir) ? [] : [stateDir, userHome];
  const { uid, gid } = folders.map((folder) => attempt(() => statSync(folder))).find((stats) => stats?.uid) ?? self;
  return { uid, gid };
}

/** A file that root makes in a user's install would be a new fault. */
export function handOver(file: string, { uid, gid }: Owner): void {
  if (isRoot() && uid !== 0) chownSync(file, uid, gid);
}
