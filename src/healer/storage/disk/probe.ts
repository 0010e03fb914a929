import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import type { Finding, Fix, Probe } from "../../finding.ts";
import type { Patient } from "../../patient.ts";
import { databasesOf, pathsIn, uniqueBy, workspacesOf } from "../layout.ts";
import { ownerOf } from "../owner.ts";
import { listOf, MB, sizeText } from "../wording.ts";
import { usageOf } from "./largest.ts";
import { configuredLog, type Log, logsOf, tempFoldersOf, tempRootOf } from "./logs.ts";
import { type Space, spaceAt } from "./space.ts";
import { keptBytes } from "./trim.ts";

/** Each limit is at most this share of the filesystem, so that a small one is not always full. */
const MOST_SHARE = 0.05;
const FULL = { bytes: 32 * MB, inodes: 64 };
const LOW = { bytes: 500 * MB, inodes: 2000 };

export const probeDisk: Probe = async (patient) => {
  const logs = logsOf(patient);
  const short = spacesOf(patient).filter((space) => lacks(space, LOW));
  return [...short.map((space) => diskFinding(patient, space, logs)), ...logsFindings(patient, logs)];
};

function spacesOf(patient: Patient): Space[] {
  const { stateDir, configFile } = patient.install;
  const files = [...databasesOf(patient).map(({ file }) => file), configFile, configuredLog(patient) ?? configFile];
  const folders = [
    stateDir,
    ...files.map((file) => dirname(file)),
    ...workspacesOf(patient),
    tempRootOf(patient),
    ...tempFoldersOf(patient),
  ];
  const forRoot = ownerOf(patient.install).uid === 0;
  const spaces = folders.filter((folder) => !isReadOnly(folder)).flatMap((folder) => spaceAt(folder, forRoot) ?? []);
  return uniqueBy(spaces, ({ device }) => device);
}

/** An image that is mounted read-only has no free space, and needs none. */
function isReadOnly(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EROFS";
  }
}

function lacks(space: Space, limit: typeof FULL): "bytes" | "inodes" | undefined {
  if (space.freeBytes < Math.min(limit.bytes, space.bytes * MOST_SHARE)) return "bytes";
  return space.freeInodes < Math.min(limit.inodes, space.inodes * MOST_SHARE) ? "inodes" : undefined;
}

function diskFinding(patient: Patient, space: Space, allLogs: Log[]): Finding {
  const { folder, freeInodes } = space;
  const isFull = lacks(space, FULL) !== undefined;
  const byInodes = (lacks(space, FULL) ?? lacks(space, LOW)) === "inodes";
  const [free, size] = [sizeText(space.freeBytes), sizeText(space.bytes)];
  const detail = byInodes
    ? {
        en: `The disk that holds ${folder} has ${freeInodes} free inodes.`,
        zh: `${folder} 所在的磁盘只剩 ${freeInodes} 个可用 inode。`,
      }
    : {
        en: `The disk that holds ${folder} has ${free} free, of ${size}.`,
        zh: `${folder} 所在的磁盘只剩 ${free} 可用空间（共 ${size}）。`,
      };
  const finding: Finding = { case: "disk-full", category: "gateway", subject: folder, detail, fixes: [] };
  if (!isFull) return { ...finding, isWarning: true };

  const blocksStart = spaceAt(patient.install.stateDir)?.device === space.device;
  const logs = allLogs.filter((log) => log.device === space.device && gainOf(patient, log, "bytesOnDisk") > 0);
  const afterTrim = (some: Log[]): Space => ({
    ...space,
    freeBytes: space.freeBytes + sum(some.map((log) => gainOf(patient, log, "bytesOnDisk"))),
    freeInodes: freeInodes + some.filter(({ isLive }) => !isLive).length,
  });
  if (lacks(afterTrim(logs), FULL)) return { ...finding, blocksStart, advice: whatToFree(patient, space, byInodes) };
  return {
    ...finding,
    blocksStart,
    fixes: [trimFix(fewest(oldestFirst(logs), (some) => !lacks(afterTrim(some), LOW)))],
  };
}

function whatToFree({ home, install }: Patient, { folder, device }: Space, byInodes: boolean): Finding["advice"] {
  const paths = [...new Set([home, ...[install.stateDir, folder, install.userHome].flatMap(pathsIn)])];
  const largest = usageOf(paths, device)
    .sort((a, b) => (byInodes ? b.files - a.files : b.bytes - a.bytes))
    .slice(0, 5)
    .map(({ path, bytes, files }) => `${path} (≥ ${byInodes ? files : sizeText(bytes)})`);
  const { en, zh } = listOf(largest);
  return {
    en: `Trimming OpenClaw's logs would not free enough. Move or delete something else, but no .sqlite file, -wal or -shm. The ${byInodes ? "most files" : "largest"} in OpenClaw's folders and your home: ${en || "none on this disk"}.`,
    zh: `仅清理 OpenClaw 的日志不足以解决问题。请移走或删除其他内容，但不要动 .sqlite 文件及其 -wal、-shm。OpenClaw 目录和主目录中${byInodes ? "文件最多" : "占用最大"}的是：${zh || "此磁盘上没有"}。`,
  };
}

function logsFindings(patient: Patient, logs: Log[]): Finding[] {
  const limit = patient.settings.logs_mb * MB;
  const total = sum(logs.map(({ bytes }) => bytes));
  if (total <= limit) return [];
  const left = (some: Log[]): number => total - sum(some.map((log) => gainOf(patient, log, "bytes")));
  // Down to half, so that the next line does not bring the fault back. One huge file goes before many small ones.
  const isHuge = ({ bytes }: Log): boolean => bytes > limit / 2;
  const order = oldestFirst(logs.filter((log) => gainOf(patient, log, "bytes") > 0));
  const chosen = fewest(
    [...order.filter(isHuge), ...order.filter((log) => !isHuge(log))],
    (some) => left(some) <= limit / 2,
  );
  const largest = listOf(
    logs.toSorted((a, b) => b.bytes - a.bytes).map(({ file, bytes }) => `${file} (${sizeText(bytes)})`),
  );
  const detail = {
    en: `OpenClaw's logs take ${sizeText(total)}, over the ${sizeText(limit)} of healer.logs_mb: ${largest.en}`,
    zh: `OpenClaw 的日志共占用 ${sizeText(total)}，超过了 healer.logs_mb 设定的 ${sizeText(limit)}：${largest.zh}`,
  };
  const canHelp = left(chosen) <= limit;
  return [
    {
      case: "logs-large",
      category: "gateway",
      subject: "logs",
      detail,
      isWarning: !canHelp,
      fixes: canHelp ? [trimFix(chosen)] : [],
    },
  ];
}

function trimFix(logs: Log[]): Fix {
  const { en, zh } = listOf(logs.map(({ file }) => file));
  return {
    summary: {
      en: `Remove old logs, and keep the recent end of those in use: ${en}`,
      zh: `删除旧日志，正在使用的日志保留最近的部分：${zh}`,
    },
    actions: logs.map(({ file }) => ({ do: "log.trim", file })),
  };
}

function gainOf({ settings }: Patient, log: Log, measure: "bytes" | "bytesOnDisk"): number {
  return log.isLive ? Math.max(0, log[measure] - keptBytes(settings)) : Math.max(1, log[measure]);
}

function oldestFirst(logs: Log[]): Log[] {
  return logs.toSorted((a, b) => Number(a.isLive) - Number(b.isLive) || a.changedAt - b.changedAt);
}

/** The shortest start of the list that is enough, or else all of it. */
function fewest(logs: Log[], isEnough: (some: Log[]) => boolean): Log[] {
  const last = logs.findIndex((_, index) => isEnough(logs.slice(0, index + 1)));
  return last === -1 ? logs : logs.slice(0, last + 1);
}

function sum(numbers: number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}
