import { hash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { writeWhole } from "../../system/write-whole.ts";
import { attempt } from "../attempt.ts";
import type { Edit } from "../config/edit.ts";
import type { Install } from "../install.ts";

const step = z.union([z.string(), z.object({ id: z.string() }), z.object({ is: z.string() })]);
const edit = z.object({ file: z.string(), path: z.array(step), value: z.unknown(), before: z.string().optional() });
const receiptSchema = z.object({ version: z.literal(1), configFile: z.string(), edits: z.array(edit) });

/** The edits that setup made. Without a readable receipt, our settings are still recognised by their values. */
export function readReceipt(home: string, install: Install): Edit[] {
  return attempt(() => receiptSchema.parse(JSON.parse(readFileSync(receiptPath(home, install), "utf8"))).edits) ?? [];
}

export function writeReceipt(home: string, install: Install, edits: Edit[]): void {
  const file = receiptPath(home, install);
  if (edits.length === 0) {
    rmSync(file, { force: true });
    return;
  }
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const receipt = { version: 1, configFile: install.configFile, edits };
  writeWhole(file, `${JSON.stringify(receipt, null, 2)}\n`, { mode: 0o600 });
}

export function receiptPath(home: string, { configFile }: Install): string {
  return join(home, "installs", `${hash("sha256", configFile).slice(0, 16)}.json`);
}
