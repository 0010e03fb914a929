import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../system/time.ts";
import { writeWhole } from "../system/write-whole.ts";

/** A machine may be off for a weekend. */
const LONGEST_STEP_MS = 3 * DAY_MS;
const DOUBT_FOR_MS = 7 * DAY_MS;

/**
 * How far the clock has leapt ahead, until it has stayed there for a week. What is forgotten by its age is kept that
 * much longer, so that a wrong date empties nothing. A machine that was only switched off prunes a week late.
 */
export function doubtedMs(home: string, now = Date.now()): number {
  const file = join(home, "clock.json");
  const { believed = now, doubtedSince = Infinity } = readNote(file);
  if (now - believed <= LONGEST_STEP_MS || now - doubtedSince >= DOUBT_FOR_MS) {
    writeNote(file, { believed: now });
    return 0;
  }
  if (now < doubtedSince) writeNote(file, { believed, doubtedSince: now });
  return now - believed;
}

interface Note {
  believed?: number;
  doubtedSince?: number;
}

function readNote(file: string): Note {
  try {
    const note = JSON.parse(readFileSync(file, "utf8"));
    return Number.isFinite(note.believed) ? note : {};
  } catch {
    return {};
  }
}

/** A full disk is no reason to stop pruning. */
function writeNote(file: string, note: Note): void {
  try {
    writeWhole(file, JSON.stringify(note), { fsync: false });
  } catch {}
}
