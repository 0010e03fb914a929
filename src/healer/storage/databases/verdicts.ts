import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { attempt } from "../../../openclaw/attempt.ts";
import { asObject } from "../../../protocols/json.ts";
import { writeWhole } from "../../../system/write-whole.ts";
import { MB } from "../wording.ts";
import { inspect, type Verdict } from "./inspect.ts";
import { bytesOf, readDatabase, stampOf } from "./read.ts";

interface Noted {
  stamp: string;
  verdict: Verdict;
}

const NOTES = "database-checks.json";
/** Up to here a full check is quick enough to be made every time. */
const SMALL_BYTES = 16 * MB;

export function isLarge(file: string): boolean {
  return bytesOf(file) > SMALL_BYTES;
}

/** A large one is checked in a thread of its own, since `watch` must not stop for it. */
export async function checkDatabase(file: string): Promise<Verdict> {
  if (!isLarge(file)) return readDatabase(file, inspect);
  const script = new URL(`./inspect-worker${extname(import.meta.url)}`, import.meta.url);
  const [verdict] = await once(new Worker(script, { workerData: file, execArgv: [] }), "message");
  return verdict;
}

/** A large one is checked again only once it has changed. */
export async function verdictOn(home: string, file: string): Promise<Verdict> {
  if (!isLarge(file)) return checkDatabase(file);
  const [stamp, noted] = [stampOf(file), notesIn(home)[file]];
  if (noted?.stamp === stamp) return noted.verdict;
  const verdict = await checkDatabase(file);
  noteVerdict(home, file, { stamp, verdict });
  return verdict;
}

export function wasDamaged(home: string, file: string): boolean {
  return notesIn(home)[file]?.verdict?.damage !== undefined;
}

/** Only where our home exists, is ours and has room. */
export function noteVerdict(home: string, file: string, noted: Noted): void {
  attempt(() => {
    if (statSync(home).uid !== (process.getuid?.() ?? 0)) return;
    const current = Object.entries({ ...notesIn(home), [file]: noted }).filter(([path]) => isLarge(path));
    writeWhole(join(home, NOTES), JSON.stringify(Object.fromEntries(current)), { mode: 0o600, fsync: false });
  });
}

function notesIn(home: string): Record<string, Noted | undefined> {
  return asObject(attempt(() => JSON.parse(readFileSync(join(home, NOTES), "utf8")))) as Record<string, Noted>;
}
