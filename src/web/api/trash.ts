import { z } from "zod";
import { listSlots, readEntry, type Slot } from "../../effects/trash/entry.ts";
import { createPacer } from "../../effects/trash/pacer.ts";
import { summaryOf } from "../../effects/trash/summary.ts";
import { oneLine } from "../../journal/one-line.ts";
import type { Done, TrashSummary } from "../contract.ts";
import type { Api, ApiOptions } from "./context.ts";
import { idOf, listingOf, PAGE_SIZE, queryOf } from "./input.ts";
import type { Jobs } from "./jobs/jobs.ts";
import { notFound, Refused, reasonOf } from "./refusal.ts";

const MOST_PATHS = 20;
const entryId = z.string().regex(/^\d{8}-\d{6}-[\da-f]{6}$/);

export function addTrash(api: Api, { home }: ApiOptions, jobs: Jobs): void {
  api.get("/trash", async (c) => {
    const { before = "~" } = queryOf(c, { before: entryId.optional() });
    // Ids sort by time, to the second.
    const slots = listSlots(home)
      .filter(({ id }) => id < before)
      .sort((a, b) => (a.id < b.id ? 1 : -1));
    return c.json(listingOf(await rowsOf(slots.slice(0, PAGE_SIZE + 1))));
  });

  api.post("/trash/:id/restore", async (c) => {
    const id = idOf(c, entryId);
    if (!listSlots(home).some((slot) => slot.id === id)) throw notFound({ en: "trash entry", zh: "回收站条目" });
    const { restored, unchanged, skipped, inTheWay } = await jobs.run("restore", { id });
    const en = `Restored: ${restored}. Already there: ${unchanged}.`;
    const zh = `已恢复 ${restored} 项，原本就在 ${unchanged} 项。`;
    if (!inTheWay) return c.json({ message: { en, zh } } satisfies Done);
    const [path, command] = [oneLine(inTheWay.path), `clawmend trash restore ${id} --to DIR`];
    throw new Refused(409, {
      en: `${en} Not restored: ${skipped}, such as ${path}: ${inTheWay.reason}. Nothing was replaced. To get these too, run \`${command}\`.`,
      zh: `${zh}另有 ${skipped} 项未恢复，例如 ${path}（${inTheWay.reason}）。未覆盖任何文件。如需取回，请运行 \`${command}\`。`,
    });
  });
}

async function rowsOf(slots: Slot[]): Promise<TrashSummary[]> {
  const pace = createPacer();
  const rows: TrashSummary[] = [];
  for (const slot of slots) {
    await pace();
    rows.push(rowOf(slot));
  }
  return rows;
}

function rowOf(slot: Slot): TrashSummary {
  const { id, at } = slot;
  try {
    const { call, paths, count, bytes } = summaryOf(readEntry(slot));
    const named = paths.slice(0, MOST_PATHS).map((path) => oneLine(path));
    return { id, at, call, paths: named, files: count, bytes, canRestore: true };
  } catch (error) {
    return { id, at, call: reasonOf(error), paths: [], files: 0, bytes: slot.bytes, canRestore: false };
  }
}
