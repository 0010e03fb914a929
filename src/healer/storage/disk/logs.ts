import { lstatSync, type Stats } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, extname, join } from "node:path";
import { attempt } from "../../../openclaw/attempt.ts";
import { valueAt } from "../../../openclaw/config/path.ts";
import type { Install } from "../../../openclaw/install.ts";
import { readAt } from "../../../system/tail.ts";
import type { Patient } from "../../patient.ts";
import { configuredPath, pathsIn, realPath, uniqueBy } from "../layout.ts";
import { ownerOf } from "../owner.ts";

export interface Log {
  file: string;
  /** It may still be written to, so it is shortened and not removed. */
  isLive: boolean;
  bytes: number;
  /** Less than `bytes` for a sparse or compressed file. */
  bytesOnDisk: number;
  device: number;
  changedAt: number;
}

export const TRIMMED_MARK = "[clawmend trimmed the older part of this log]\n";

const SHARED_TEMP = "/tmp/openclaw";
/** OpenClaw numbers an archive before the extension, and logrotate after it. */
const ARCHIVE = /\.\d{1,2}(?=\.[a-z]+$)|[.-]\d{1,8}(?:\.gz)?$/;
const DATED = /^openclaw-(?:(.+)-)?(\d{4}-\d\d-\d\d)\.log$/;
/** Not `commands.log` or `config-audit.jsonl`: those are audit trails. */
const IN_STATE =
  /^(?:(?:gateway|openclaw|node|whatsapp-health)(?:[.-][\w.-]+)?\.log|(?:raw-stream|cache-trace|anthropic-payload)\.jsonl)$/;
const OWN_RECORD = /"_meta":\{.*"(?:openclaw|logLevelName)"/;

export function configuredLog(patient: Patient): string | undefined {
  return configuredPath(patient, valueAt(patient.config?.data, ["logging", "file"]));
}

export function tempRootOf({ gatewayEnv }: Patient): string {
  return gatewayEnv.TMPDIR || tmpdir();
}

/** OpenClaw's own temp folder, and the one that it falls back on. */
export function tempFoldersOf(patient: Patient): string[] {
  if (process.platform === "win32") return [join(tempRootOf(patient), "openclaw")];
  return [SHARED_TEMP, join(tempRootOf(patient), `openclaw-${ownerOf(patient.install).uid}`)];
}

/** Where OpenClaw logs unless `logging.file` is set: one file a day, named for the profile. */
export function isDailyLog({ profile = "default" }: Install, name: string): boolean {
  const escaped = (letter: string): string => ({ "-": "--", _: "-0" })[letter] ?? `-1${letter.toLowerCase()}`;
  const part = profile.toLowerCase() === "default" ? undefined : profile.replace(/[^a-z0-9]/g, escaped);
  return DATED.test(name) && DATED.exec(name)?.[1] === part;
}

/** Only what is provably a log of this install's: by its folder and its name, a plain file of the owner's with no other name. */
export function logsOf(patient: Patient): Log[] {
  const { stateDir, userHome, profile = "default" } = patient.install;
  const { uid } = ownerOf(patient.install);
  const suffix = profile.toLowerCase() === "default" ? undefined : profile;
  const ownTemp = tempFoldersOf(patient).filter((folder) => {
    const stats = attempt(() => lstatSync(folder));
    return stats?.isDirectory() && stats.uid === uid;
  });
  const ofService = ["log", "err.log"].map((end) => `gateway${suffix ? `-${suffix}` : ""}.${end}`);
  const configured = configuredLog(patient);
  const files = [
    ...(configured
      ? familyIn(dirname(configured), (name) => isNamedLike(name, basename(configured))).filter(looksLikeLog)
      : []),
    ...ownTemp.flatMap((folder) => familyIn(folder, (name) => isDailyLog(patient.install, name))),
    ...familyIn(join(stateDir, "logs"), (name) => IN_STATE.test(name)),
    ...familyIn(join(userHome, "Library/Logs/openclaw"), (name) => ofService.includes(name)),
  ];
  return uniqueBy(files, realPath).flatMap((file) => {
    const stats = attempt(() => lstatSync(file));
    return stats?.isFile() && stats.nlink === 1 && stats.uid === uid ? [logAt(file, stats, file === configured)] : [];
  });
}

function logAt(file: string, { size, blocks, dev, mtimeMs }: Stats, isConfigured: boolean): Log {
  const name = basename(file);
  const today = new Date().toLocaleDateString("sv");
  const isOld = ARCHIVE.test(name) || (DATED.exec(name)?.[2] ?? today) < today;
  const bytesOnDisk = Math.min(size, blocks * 512);
  // A shell's `>` keeps writing at its old offset after a trim, which leaves a hole of the old size.
  const hasHole = bytesOnDisk < size && headOf(file).startsWith(TRIMMED_MARK);
  return {
    file,
    isLive: isConfigured || !isOld,
    bytes: hasHole ? bytesOnDisk : size,
    bytesOnDisk,
    device: dev,
    changedAt: mtimeMs,
  };
}

function familyIn(folder: string, isLogName: (name: string) => boolean): string[] {
  return pathsIn(folder).filter((file) => isLogName(basename(file)) || isLogName(basename(file).replace(ARCHIVE, "")));
}

/** Given a dated name, OpenClaw starts a new file each day. */
function isNamedLike(name: string, configured: string): boolean {
  const undated = (text: string): string => (DATED.test(text) ? text.replace(/[\d-]{10}(?=\.log$)/, "") : text);
  return undated(name) === undated(configured);
}

/** `logging.file` can name any file at all. */
function looksLikeLog(file: string): boolean {
  return extname(basename(file).replace(ARCHIVE, "")) === ".log" || OWN_RECORD.test(headOf(file).split("\n")[0] ?? "");
}

function headOf(file: string): string {
  return attempt(() => (lstatSync(file).isFile() ? readAt(file, 0, 16_384).toString() : "")) ?? "";
}
