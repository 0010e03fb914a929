import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import { linuxPids, readProc } from "../../system/proc.ts";
import { MINUTE_MS } from "../../system/time.ts";
import { pathsIn, realPath } from "../storage/layout.ts";

/** Where npm, and OpenClaw's updater, put the old or the new package while they swap them. */
const NPM_SWAP = /^\.openclaw-\w{8}$/;
const UPDATER_SWAP = /^\.openclaw\.(?:update-stage|package-backup|package-activation)-/;
const INSTALLING =
  /^(?:\S*node )?\S*\b(npm|pnpm|bun|yarn|brew)(?:-cli)?(?:\.c?js)? (?:\S+ )*?(?:i|install|add|update|upgrade|reinstall) (?:\S+ )*?openclaw(?:@|\s|$)/;
/** A swap that is older has been interrupted. */
const LONGEST_MS = 10 * MINUTE_MS;

/** While a package is being replaced, its missing files mean nothing. */
export function isBeingInstalled(root: string | undefined): boolean {
  if (!root) return managersAtWork().length > 0;
  const signs = [join(root, ".openclaw-lifecycle-pending"), ...beside(root, UPDATER_SWAP)];
  if (signs.some(isRecent) || isSwappedByNpm(root)) return true;
  // npm's title hides its prefix, so only its swap counts. The others have their name in the package's path.
  return managersAtWork().some((manager) => manager !== "npm" && realPath(root).includes(manager));
}

/** Elsewhere a folder of that name is a profile's, such as `.openclaw-personal`. */
export function isSwappedByNpm(root: string): boolean {
  return basename(dirname(root)) === "node_modules" && beside(root, NPM_SWAP).some(isRecent);
}

/** This user's package managers that are installing an OpenClaw. */
function managersAtWork(): string[] {
  return (process.platform === "linux" ? linuxPids() : []).flatMap((pid) => {
    const [, manager] = INSTALLING.exec((readProc(`${pid}/cmdline`) ?? "").slice(0, 500).replaceAll("\0", " ")) ?? [];
    return manager && attempt(() => statSync(`/proc/${pid}`).uid) === process.getuid?.() ? manager : [];
  });
}

function beside(root: string, name: RegExp): string[] {
  return pathsIn(dirname(root)).filter((path) => name.test(basename(path)));
}

function isRecent(path: string): boolean {
  return Date.now() - (attempt(() => statSync(path).ctimeMs) ?? 0) < LONGEST_MS;
}
