import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { configPath } from "../../config/load.ts";
import type { Words } from "../../journal/causes.ts";
import { receiptPath } from "../../openclaw/setup/receipt.ts";
import { reasonOf } from "../../system/refusal.ts";
import { applyActions } from "../actions/apply.ts";
import { configDiff } from "../config/diff.ts";
import { scrubberFor } from "../escalation/secrets.ts";
import { type Finding, type Fix, faultsAmong, isSameFix, nameOf, PROBE_FAILED } from "../finding.ts";
import type { Ward } from "../patient.ts";
import { findingsOf, LOCAL_PROBES, type ProbeName, probeOf, type Survey, survey } from "../probes.ts";
import type { Repair } from "../result.ts";
import { joinWords, mapWords } from "../words.ts";
import { createKeeper, noteAftermath, shortfallsOf } from "./keeper.ts";
import { putBack } from "./put-back.ts";
import { folderOf, newRecord, type RepairRecord, recordsOf, saveIfRoom } from "./records.ts";

const WHY = {
  useless: { en: "it did not help:", zh: "未能解决问题：" },
  unreadable: { en: "it left a config that cannot be read.", zh: "修复后的配置无法读取。" },
  harmful: { en: "it caused another fault:", zh: "引发了另一个故障：" },
  interrupted: { en: "it was interrupted.", zh: "修复被中断。" },
  stuck: { en: "It could not be taken back:", zh: "未能回滚：" },
};

export interface Try {
  finding: Finding;
  fix: Fix;
  kind: Repair["kind"];
}

/** Snapshots, repairs, verifies, and rolls back what did not help. `also` are probes to run beside those that verify. */
export async function attemptRepair(ward: Ward, heal: string, before: Survey, next: Try, also: ProbeName[] = []) {
  const { finding, fix, kind } = next;
  const { fixes, ...seen } = finding;
  const record = newRecord(ward, heal, { finding: seen, fix, kind });
  // A probe's own fix may uncover the next fault. Any other must leave nothing worse, anywhere.
  const own = findingsOf(before).find((found) => nameOf(found) === nameOf(finding))?.fixes ?? [];
  const isOwn = own.some((one) => isSameFix(one, fix));
  const probe = probeOf(before, finding);
  const probes = [...new Set<ProbeName>([probe, "config", ...(isOwn ? [] : LOCAL_PROBES), ...also])];
  let after = before;
  try {
    {
      await using keeper = createKeeper(ward.home, record);
      await applyActions(ward, fix.actions, keeper);
    }
    noteAftermath(ward.home, record);
    // If it is killed while verifying, `undo` must still tell the repair from later edits.
    saveIfRoom(ward.home, record);
    after = await survey(ward, probes, before);
    record.failure = whyItFailed(finding, probe, before, after, isOwn);
  } catch (error) {
    record.failure = reasonOf(error);
  }
  record.shortfalls = shortfallsOf(record);
  if (record.failure) {
    const failure = joinWords(record.failure, await rollBack(ward, record));
    after = await survey(ward, probes, before);
    record.failure = mapWords(failure, scrubberFor(after.patient));
  } else Object.assign(record, { state: "kept", diff: diffOf(ward, record) });
  saveIfRoom(ward.home, record);
  return { record, after };
}

function whyItFailed(
  finding: Finding,
  probe: ProbeName,
  before: Survey,
  after: Survey,
  isOwn: boolean,
): Words | undefined {
  const faults = faultsAmong(findingsOf(after));
  const unverified = after.byProbe[probe]?.find((one) => one.case === PROBE_FAILED);
  const still = faults.find((fault) => nameOf(fault) === nameOf(finding)) ?? unverified;
  if (still) return joinWords(WHY.useless, still.detail);
  if (before.patient.config && !after.patient.config) return WHY.unreadable;
  const known = new Set(findingsOf(before).map(nameOf));
  const added = !isOwn && before.patient.config && faults.find((fault) => !known.has(nameOf(fault)));
  return added ? joinWords(WHY.harmful, added.detail) : undefined;
}

/** Returns why it could not be done, if so. */
async function rollBack({ home }: Ward, record: RepairRecord): Promise<Words | false> {
  try {
    if (record.kept.some((kept) => kept.is === "content" && !kept.stamp)) noteAftermath(home, record);
    await putBack(home, record);
    return false;
  } catch (error) {
    return joinWords(WHY.stuck, reasonOf(error));
  } finally {
    record.state = "rolled_back";
  }
}

/**
 * Closes what a killed heal left open. Each file is whole, old or new, and the probes judge it afresh. Only a file
 * that was set aside, with nothing yet in its place, has to come back.
 */
export async function closeInterrupted(ward: Ward): Promise<void> {
  for (const record of recordsOf(ward).filter(({ state }) => state === "applying")) {
    const aside = record.kept.filter((kept) => kept.is === "aside");
    if (aside.length > 0 && aside.every(({ file, as }) => !existsSync(file) || !existsSync(as))) {
      record.failure = joinWords(WHY.interrupted, await rollBack(ward, record));
    } else record.state = "interrupted";
    saveIfRoom(ward.home, record);
  }
}

function diffOf({ home, install }: Ward, { id, kept }: RepairRecord): string | undefined {
  const read = (name?: string): string => (name ? readFileSync(join(folderOf(home, id), name), "utf8") : "");
  // OpenClaw's own backups, and our own files, follow the config, and would only repeat its diff. The
  // mask knows no `.env`.
  const ours = [configPath(home), receiptPath(home, install)];
  const texts = kept
    .filter((one) => one.is === "content")
    .filter(({ after, file }) => after && !ours.includes(file) && !/\.(bak|last-good|env)$/.test(file));
  const [before, after] = (["copy", "after"] as const).map(
    (side) => new Map(texts.map((one) => [one.file, read(one[side])])),
  );
  return (before && after && configDiff(before, after)) || undefined;
}
