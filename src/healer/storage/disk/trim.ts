import { statSync, truncateSync, unlinkSync, writeFileSync } from "node:fs";
import type { HealerConfig } from "../../../config/schema.ts";
import { Refusal } from "../../../system/refusal.ts";
import { readAt } from "../../../system/tail.ts";
import type { Handler } from "../../actions/handler.ts";
import { MB } from "../wording.ts";
import { logsOf, TRIMMED_MARK } from "./logs.ts";

/** How much of a live log's end stays. */
export function keptBytes({ logs_mb }: HealerConfig): number {
  return Math.floor(Math.min(MB, (logs_mb * MB) / 20));
}

export const trimLog: Handler<"log.trim"> = async ({ file }, patient, keep) => {
  const log = logsOf(patient).find((one) => one.file === file);
  if (!log)
    throw new Refusal(
      `${file} is not provably one of OpenClaw's logs, so it was left as it is.`,
      `无法证明 ${file} 是 OpenClaw 的日志，未作改动。`,
    );
  const kept = keptBytes(patient.settings);
  if (log.isLive && log.bytes <= kept) return;
  await keep.archive(file);
  if (log.isLive) shorten(file, kept);
  else unlinkSync(file);
};

/** In place: its writer may hold it open, and the disk may have no room for a second file. */
function shorten(file: string, kept: number): void {
  const start = statSync(file).size - kept;
  // It was rotated meanwhile.
  if (start <= 0) return;
  const end = readAt(file, start, 2 * kept);
  const firstBreak = end.subarray(0, -1).indexOf("\n");
  const lines = end.subarray(firstBreak >= 0 ? firstBreak + 1 : end.lastIndexOf(0) + 1);
  // Readers of a JSON log expect nothing else in it.
  const content = lines.at(0) === "{".charCodeAt(0) ? lines : Buffer.concat([Buffer.from(TRIMMED_MARK), lines]);
  try {
    writeFileSync(file, content, { flag: "r+" });
    truncateSync(file, content.length);
  } catch (error) {
    // Even overwriting needs room on a copy-on-write filesystem, and in a hole.
    if (!["ENOSPC", "EDQUOT"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    writeFileSync(file, content);
  }
}
