import { existsSync, statSync } from "node:fs";
import { openclawCommand } from "../../commands.ts";
import type { Finding, Probe } from "../../finding.ts";
import { outdatedFinding } from "../../install/outdated.ts";
import type { Patient } from "../../patient.ts";
import { type Database, databasesOf } from "../layout.ts";
import { isGatewayRunning } from "../running.ts";
import { listOf } from "../wording.ts";
import { snapshotFolder, snapshotsIn } from "./copies.ts";
import { corruptFinding } from "./corrupt.ts";
import { type Damage, isCorruption } from "./inspect.ts";
import { bytesOf, readDatabase } from "./read.ts";
import { canRebuildInPlace } from "./rebuild.ts";
import { schemaOf } from "./schema.ts";
import { isLarge, verdictOn, wasDamaged } from "./verdicts.ts";
import { newestVersion } from "./versions.ts";

const EMPTY: Damage = { problem: "0 bytes", lost: ["sqlite_schema"], emptied: [], reindexed: [], isStructural: true };

export const probeDatabases: Probe = async (patient) => {
  let running: Promise<boolean> | undefined;
  const isRunning = (): Promise<boolean> => (running ??= isGatewayRunning(patient));
  const findings: Finding[] = [];
  for (const database of databasesOf(patient).filter(({ file }) => existsSync(file))) {
    // A file that is locked or closed to us is not thereby damaged, and the other probes tell of that.
    const finding = await judge(patient, database, isRunning).catch((error) => {
      if (error.errcode === undefined && error.syscall === undefined) throw error;
    });
    if (!finding) continue;
    findings.push(database.agent?.isLeftOver ? { ...finding, blocksStart: false } : finding);
  }
  return findings;
};

async function judge(
  patient: Patient,
  database: Database,
  isRunning: () => Promise<boolean>,
): Promise<Finding | undefined> {
  const { file } = database;
  if (bytesOf(file) === 0) {
    // To SQLite this is a new database, so only a snapshot shows that there was more.
    const hadContent = snapshotsIn(snapshotFolder(patient.home, database)).length > 0;
    return hadContent && !(await isRunning()) ? corruptFinding(patient, database, EMPTY, false) : undefined;
  }
  // A running gateway has checked it, checks it again every day, and changes it too often for a verdict to last.
  if (isLarge(file) && (await isRunning()) && !(await isSuspect(patient, file))) return undefined;
  const { identity, damage } = await verdictOn(patient.home, file);
  if (damage?.lost.length || (damage && !identity)) return corruptFinding(patient, database, damage, await isRunning());
  if (damage) return indexFinding(patient, database, damage, await isRunning());
  const isTooNew = identity && identity.version > newestVersion(patient, database) && !database.agent?.isLeftOver;
  return isTooNew && !(await isRunning()) ? outdatedFinding(patient, file, identity.appVersion) : undefined;
}

async function isSuspect(patient: Patient, file: string): Promise<boolean> {
  if (wasDamaged(patient.home, file)) return true;
  if (await readDatabase(file, (database) => schemaOf(database).length === 0).catch(isCorruption)) return true;
  const store = databasesOf(patient).find(({ role }) => role === "quarantine")?.file ?? "";
  // A row outlasts a repair, but counts only for the file as it then was.
  const query = "SELECT 1 FROM quarantined_databases WHERE path = ? AND quarantined_at >= ?";
  const changedAt = Math.floor(statSync(file).mtimeMs);
  return readDatabase(store, (database) => database.prepare(query).get(file, changedAt) !== undefined).catch(
    () => false,
  );
}

function indexFinding({ install }: Patient, { file }: Database, damage: Damage, isRunning: boolean): Finding {
  const tables = [...damage.reindexed, ...damage.emptied];
  const isMemory = tables.some((table) => /^memory_|_fts/.test(table));
  const where = listOf(tables.length > 0 ? tables : ["freelist"]);
  const mustStop = isRunning && !canRebuildInPlace(damage);
  const refill =
    damage.emptied.length > 0
      ? {
          en: ". OpenClaw fills the search index again when it next needs it",
          zh: "。OpenClaw 会在下次需要时重新填充搜索索引",
        }
      : { en: "", zh: "" };
  const summary = {
    en: `Rebuild the indexes of ${file}; transcripts and all other data stay${refill.en}`,
    zh: `重建 ${file} 的索引；对话记录和其他数据保持不变${refill.zh}`,
  };
  const advice = {
    en: `It can be rebuilt with nothing lost once the gateway is stopped. Run \`${openclawCommand(install, "gateway", "stop")}\`, then heal again.`,
    zh: `停止网关后即可无损重建。请运行 \`${openclawCommand(install, "gateway", "stop")}\`，然后再次修复。`,
  };
  return {
    case: isMemory ? "memory-index-damaged" : "database-corrupt",
    category: isMemory ? "memory" : "gateway",
    subject: file,
    detail: {
      en: `An index in ${file} is damaged (${where.en}), and its data is sound. SQLite says: ${damage.problem}`,
      zh: `${file} 中的索引已损坏（${where.zh}），数据本身完好。SQLite 报告：${damage.problem}`,
    },
    advice: mustStop ? advice : undefined,
    blocksStart: true,
    fixes: mustStop ? [] : [{ summary, actions: [{ do: "memory.rebuild", file }] }],
  };
}
