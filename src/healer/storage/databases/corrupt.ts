import type { Words } from "../../../journal/causes.ts";
import { openclawCommand } from "../../commands.ts";
import type { Finding, Fix } from "../../finding.ts";
import type { Patient } from "../../patient.ts";
import { joinWords, timeText } from "../../words.ts";
import type { Database } from "../layout.ts";
import { sizeText } from "../wording.ts";
import { type Copy, copiesOf, fits } from "./copies.ts";
import type { Damage } from "./inspect.ts";
import { verdictOn } from "./verdicts.ts";
import { newestVersion } from "./versions.ts";

const HOLDS = {
  agent: {
    en: "this agent's conversations, stored sign-ins and memory index",
    zh: "该智能体的对话记录、已保存的登录凭据和记忆索引",
  },
  global: {
    en: "scheduled jobs and their history, paired devices and senders, approvals, stored secrets and queued messages",
    zh: "定时任务及其历史、已配对的设备和发送者、审批设置、已保存的密钥和待发消息",
  },
};
const JOBS_MAY_REPEAT: Words = {
  en: "Jobs that have run since may run again.",
  zh: "此后已运行过的任务可能会再次运行。",
};
const MAY_BE_ANOTHERS: Words = {
  en: "This install has no record of that backup, so make sure that it is not another profile's.",
  zh: "本安装没有该备份的记录，请确认它不属于其他配置档。",
};
const OLD_FILES_STAY: Words = { en: "The damaged files are kept beside it.", zh: "损坏的文件会保留在原目录中。" };

const REMOVE_ORPHANS: Fix = {
  summary: {
    en: "Have `openclaw doctor --fix` export and remove those rows",
    zh: "用 `openclaw doctor --fix` 导出并删除这些行",
  },
  actions: [{ do: "doctor" }],
  needsOwner: { en: "Doctor also changes other settings.", zh: "doctor 还会改动其他设置。" },
};

export async function corruptFinding(
  patient: Patient,
  database: Database,
  damage: Damage,
  isRunning: boolean,
): Promise<Finding> {
  const { file, role } = database;
  const stop = openclawCommand(patient.install, "gateway", "stop");
  // The one kind of orphan that doctor can mend.
  const isForDoctor = damage.hasOnlyOrphans && damage.lost.join() === "task_delivery_state";
  return {
    case: "database-corrupt",
    category: "gateway",
    subject: file,
    detail: { en: `${file} is corrupt (${damage.problem}).`, zh: `${file} 已损坏（${damage.problem}）。` },
    advice:
      isRunning && role !== "quarantine"
        ? {
            en: `Run \`${stop}\` first: a database in use cannot be replaced.`,
            zh: `请先运行 \`${stop}\`：正在使用的数据库无法替换。`,
          }
        : undefined,
    // With that one corrupt the gateway starts, and every turn fails.
    blocksStart: role !== "quarantine",
    fixes: [...(isForDoctor ? [REMOVE_ORPHANS] : []), ...(await replacements(patient, database))],
  };
}

async function replacements(patient: Patient, database: Database): Promise<Fix[]> {
  const { file, role } = database;
  const startEmpty: Fix = {
    summary: { en: `Set ${file} aside, and start with an empty one`, zh: `将 ${file} 移到一旁，改用空数据库启动` },
    actions: [{ do: "database.restore", file }],
  };
  if (role === "quarantine") return [startEmpty];
  const holds = HOLDS[role];
  const restore = (copy: Copy): Fix => {
    const when = timeText(copy.at);
    const size = sizeText(copy.bytes);
    const loss = {
      en: `Every change since ${when} to ${holds.en} is lost.`,
      zh: `${when} 之后对${holds.zh}的所有改动都会丢失。`,
    };
    return {
      summary: {
        en: `Restore the copy of ${when} (${size}): ${copy.file}`,
        zh: `恢复 ${when} 的副本（${size}）：${copy.file}`,
      },
      actions: [{ do: "database.restore", file, snapshot: copy.file }],
      needsOwner: joinWords(
        loss,
        role === "global" && JOBS_MAY_REPEAT,
        copy.isStray && MAY_BE_ANOTHERS,
        OLD_FILES_STAY,
      ),
    };
  };
  const needsOwner = joinWords(
    { en: `All of this is lost: ${holds.en}.`, zh: `以下内容将全部丢失：${holds.zh}。` },
    OLD_FILES_STAY,
  );
  return [...(await bestCopies(patient, database)).map(restore), { ...startEmpty, needsOwner }];
}

/** The newest sound one, and an older one if that holds far more or is more surely this install's. */
async function bestCopies(patient: Patient, database: Database): Promise<Copy[]> {
  const best: Copy[] = [];
  for (const copy of await copiesOf(patient, database)) {
    const [newest, second] = best;
    if (second) break;
    if (newest && copy.bytes <= 2 * newest.bytes && !(newest.isStray && !copy.isStray)) continue;
    const verdict = await verdictOn(patient.home, copy.file).catch(() => undefined);
    if (!verdict?.damage && fits(verdict?.identity, database, newestVersion(patient, database))) best.push(copy);
  }
  return best;
}
