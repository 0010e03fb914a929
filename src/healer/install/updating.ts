import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import { linuxPids, readProc } from "../../system/processes.ts";
import { isUpdating } from "../gateway/find.ts";
import type { Ward } from "../patient.ts";
import { pathsIn } from "../storage/layout.ts";

/** Where npm, and OpenClaw's updater, put the old or the new package while they swap them. */
const SWAP_FOLDER = /^\.openclaw(?:-\w{8}$|\.(?:update-stage|package-backup|package-activation)-)/;
const INSTALLING =
  /^(?:\S*node )?\S*\b(?:npm|npm-cli|pnpm|bun|yarn|brew)(?:\.c?js)? (?:\S+ )*?(?:i|install|add|update|upgrade|reinstall) (?:\S+ )*?openclaw(?:@|\s|$)/;
/** A swap that is older has been interrupted. */
const LONGEST_MS = 10 * 60_000;

/** While a package is being replaced, its missing files mean nothing. */
export async function isBeingInstalled(ward: Ward, root: string | undefined): Promise<boolean> {
  const signs = root ? [join(root, ".openclaw-lifecycle-pending"), ...swapFolders(root)] : [];
  if (signs.some((path) => Date.now() - (attempt(() => statSync(path).ctimeMs) ?? 0) < LONGEST_MS)) return true;
  const commands = process.platform === "linux" ? linuxPids().map((pid) => readProc(`${pid}/cmdline`) ?? "") : [];
  return commands.some((command) => INSTALLING.test(command.slice(0, 500).replaceAll("\0", " "))) || isUpdating(ward);
}

function swapFolders(root: string): string[] {
  return pathsIn(dirname(root)).filter((path) => SWAP_FOLDER.test(basename(path)));
}
