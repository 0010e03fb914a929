import { hash } from "node:crypto";
import { join } from "node:path";

/** One gateway owns a state folder, so that folder names the install. */
export function installId(stateDir: string): string {
  return hash("sha256", stateDir).slice(0, 8);
}

/** Holds the lock, log, memory and inbox of one install's watchdog. */
export function watchFolder(home: string, stateDir: string): string {
  return join(home, "watch", installId(stateDir));
}
