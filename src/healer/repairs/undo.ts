import { UsageError } from "../../config/usage-error.ts";
import type { Language } from "../../journal/causes.ts";
import { Refusal, reasonOf } from "../../system/refusal.ts";
import { languageFor } from "../escalation/language.ts";
import type { Ward } from "../patient.ts";
import { isGatewayRunning } from "../storage/running.ts";
import { openDesk } from "./desk.ts";
import { lockRepairs } from "./lock.ts";
import { putBack } from "./put-back.ts";
import { type RepairRecord, recordsOf, saveRecord } from "./records.ts";

const CANNOT = {
  unknown: (name: string) => ({
    en: `This install has no repair ${name}. \`clawmend stats\` lists the latest.`,
    zh: `此安装没有修复 ${name}。可用 \`clawmend stats\` 查看最近的修复。`,
  }),
  empty: (name: string) => ({
    en: `Repair ${name} changed no file. Nothing was changed.`,
    zh: `修复 ${name} 没有改动任何文件。未做任何更改。`,
  }),
  again: (name: string) => ({
    en: `Repair ${name} has been taken back already. Nothing was changed.`,
    zh: `修复 ${name} 已被撤销过。未做任何更改。`,
  }),
};

export interface Undone {
  repairs: RepairRecord[];
  /** Files of which a full disk left no room for a copy. */
  gone: string[];
  /** Why it stopped short. */
  problem?: string;
}

/** Takes back one repair, or all of a heal's, newest first. With no name, the latest heal that has any left. */
export async function undo(ward: Ward, name?: string): Promise<Undone> {
  using _ = await lockRepairs(ward.home);
  await using desk = openDesk(ward);
  const language = languageFor(ward);
  const undone: Undone = { repairs: [], gone: [] };
  for (const record of chosen(recordsOf(ward), name, language).toReversed()) {
    try {
      await refuseUnderGateway(ward, record);
      undone.gone.push(...(await putBack(ward.home, record)));
    } catch (error) {
      const { en, zh } = reasonOf(error);
      undone.problem = { en: `Repair ${record.id} was not undone: ${en}`, zh: `修复 ${record.id} 未能撤销：${zh}` }[
        language
      ];
      break;
    }
    record.state = "undone";
    saveRecord(ward.home, record);
    undone.repairs.push(record);
  }
  await desk.journal(undone.repairs);
  return undone;
}

function chosen(records: RepairRecord[], name: string | undefined, language: Language): RepairRecord[] {
  const isTakenBack = ({ state }: RepairRecord): boolean => state === "undone" || state === "rolled_back";
  const standing = records.filter((record) => !isTakenBack(record) && record.kept.length > 0);
  const wanted = name ?? standing.at(-1)?.heal;
  const isWanted = ({ id, heal }: RepairRecord): boolean => id === wanted || heal === wanted;
  if (name === undefined || standing.some(isWanted)) return standing.filter(isWanted);
  const named = records.find(isWanted);
  if (!named) throw new UsageError(CANNOT.unknown(name)[language]);
  throw new Error(CANNOT[isTakenBack(named) ? "again" : "empty"](name)[language]);
}

async function refuseUnderGateway(ward: Ward, { kept }: RepairRecord): Promise<void> {
  if (!kept.some(({ is, file }) => is !== "mode" && file.includes(".sqlite"))) return;
  if (await isGatewayRunning(ward)) {
    throw new Refusal(
      "it changed a database that the gateway has open. Stop the gateway first.",
      "它修改了网关正在使用的数据库。请先停止网关。",
    );
  }
}
