import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { folderOf, type RepairRecord } from "../../healer/repairs/records.ts";
import type { Words } from "../../journal/causes.ts";
import { redact } from "../../journal/redact.ts";
import { parseJson } from "../../protocols/json.ts";
import type { Done, RepairSummary } from "../contract.ts";
import type { Api, ApiOptions } from "./context.ts";
import { diffLines } from "./diff-lines.ts";
import { ifAnswering } from "./if-answering.ts";
import { idOf, listingOf, PAGE_SIZE, queryOf } from "./input.ts";
import type { Jobs } from "./jobs/jobs.ts";
import { notFound, Refused } from "./refusal.ts";
import { repairsElsewhere } from "./repairs-elsewhere.ts";

/** Ids sort by time, whichever host made them. */
const repairId = z.string().regex(/^\d{6}-[\w-]{1,40}$/);

const NOTHING_TO_UNDO = {
  en: "This repair changed no file, is under way, or has been taken back already. Nothing was changed.",
  zh: "此修复没有改动文件、仍在进行或已被撤销，未做任何更改。",
};

export function addRepairs(api: Api, { home, ledger }: ApiOptions, jobs: Jobs): void {
  api.get("/repairs", async (c) => {
    const { before } = queryOf(c, { before: repairId.optional() });
    // This host's records are files, and can be undone while the database is broken.
    const elsewhere = await ifAnswering(ledger, (store) => repairsElsewhere(store, home, PAGE_SIZE + 1, before)).catch(
      () => [],
    );
    const all = [...(await repairsHere(home, before)), ...elsewhere].sort((a, b) => (a.id < b.id ? 1 : -1));
    return c.json(listingOf(all));
  });

  api.post("/repairs/:id/undo", async (c) => {
    const record = await readRecord(home, idOf(c, repairId));
    if (!record) throw notFound({ en: "repair on this host", zh: "本机修复记录" });
    if (!canUndo(record)) throw new Refused(409, NOTHING_TO_UNDO);
    const language = c.req.header("accept-language")?.startsWith("zh") ? "zh" : "en";
    const { problem, gone } = await jobs.run("undo", { id: record.id, configFile: record.configFile, language });
    if (problem) throw new Refused(409, { en: problem, zh: problem });
    const { en, zh } = masked(record.fix.summary);
    const lost = gone.join(", ");
    const message = {
      en: `Undone: ${en}.${lost && ` The disk had no room for a copy of ${lost}.`}`,
      zh: `已撤销：${zh}。${lost && `磁盘空间不足，未保留副本：${lost}。`}`,
    };
    return c.json({ message } satisfies Done);
  });
}

/** Reads only one page of the records, and off the thread. */
async function repairsHere(home: string, before = "~"): Promise<RepairSummary[]> {
  const names = await readdir(folderOf(home, "")).catch(() => []);
  const ids = names.filter((id) => repairId.safeParse(id).success && id < before).sort();
  const records: RepairRecord[] = [];
  while (ids.length > 0 && records.length <= PAGE_SIZE) {
    const read = await Promise.all(ids.splice(-PAGE_SIZE - 1).map((id) => readRecord(home, id)));
    records.push(...read.filter((record) => record !== undefined));
  }
  return records.map((record) => {
    const { id, at, state, kind, finding, fix, failure, diff } = record;
    const words = { fault: finding.detail, fix: masked(fix.summary), failure };
    return { id, at, state, kind, ...words, diff: diffLines(diff), canUndo: canUndo(record) };
  });
}

async function readRecord(home: string, id: string): Promise<RepairRecord | undefined> {
  const text = await readFile(join(folderOf(home, id), "repair.json"), "utf8").catch(() => "");
  const record = parseJson(text) as RepairRecord | undefined;
  return record?.version === 1 ? record : undefined;
}

function canUndo({ state, kept }: RepairRecord): boolean {
  return (state === "kept" || state === "interrupted") && kept.length > 0;
}

function masked({ en, zh }: Words): Words {
  return { en: redact(en), zh: redact(zh) };
}
