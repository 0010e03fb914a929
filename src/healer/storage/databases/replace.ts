import { existsSync, renameSync, rmSync } from "node:fs";
import { Refusal } from "../../../system/refusal.ts";
import type { Keeper } from "../../actions/handler.ts";
import { openclawCommand } from "../../commands.ts";
import type { Patient } from "../../patient.ts";
import { type Database, realPath, SIDE_FILES } from "../layout.ts";
import { handOver, ownerOf } from "../owner.ts";
import { isInUse, isOpen } from "../running.ts";
import { flush, stampOf } from "./read.ts";
import { checkDatabase } from "./verdicts.ts";

/** Sets a database aside. If `write` is given, what it writes takes its place, once that has passed the checks. */
export async function replaceDatabase(
  patient: Patient,
  database: Database,
  keep: Keeper,
  write?: (draft: string) => Promise<void> | void,
): Promise<void> {
  const file = realPath(database.file);
  const draft = `${file}.draft`;
  const stamp = stampOf(file);
  const assertUnused = async (): Promise<void> => {
    // The gateway opens its quarantine store anew for each use.
    const isUsed = database.role === "quarantine" ? isOpen(file) : await isInUse(patient, file);
    if (!isUsed && stampOf(file) === stamp) return;
    throw new Refusal(
      `${file} is in use, and was left as it is. Run \`${openclawCommand(patient.install, "gateway", "stop")}\` first.`,
      `${file} 正在使用中，未作改动。请先运行 \`${openclawCommand(patient.install, "gateway", "stop")}\`。`,
    );
  };
  const removeDraft = (): void => {
    for (const suffix of ["", ...SIDE_FILES]) rmSync(draft + suffix, { force: true });
  };
  await assertUnused();
  try {
    removeDraft();
    if (write) {
      await write(draft);
      const { damage } = await checkDatabase(draft);
      if (damage)
        throw new Refusal(
          `The new copy of ${file} is damaged too (${damage.problem}). Nothing was changed.`,
          `${file} 的新副本同样已损坏（${damage.problem}）。未做任何更改。`,
        );
      flush(draft);
      handOver(draft, ownerOf(patient.install));
      await assertUnused();
    }
    // The database goes last: if this is killed, no log is left for a new database to replay.
    for (const part of [...SIDE_FILES, ""].map((suffix) => file + suffix).filter(existsSync)) keep.setAside(part);
    if (write) renameSync(draft, file);
  } finally {
    removeDraft();
  }
}
