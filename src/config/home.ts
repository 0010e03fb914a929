import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** The folder of all of clawmend's files. */
export function findHome(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env.CLAWMEND_HOME || join(homedir(), ".clawmend"));
}

export function ensureHome(home: string): void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
}
