import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const KINDS = ["turn_failed", "spawn_failed", "test", "quit"] as const;
const LONGEST_TEXT = 1000;

export interface Note {
  kind: (typeof KINDS)[number];
  /** Redacted. */
  text: string;
}

/** One file for each kind, so that the inbox cannot grow while no watchdog runs. */
export function leaveNote(folder: string, { kind, text }: Note): void {
  const inbox = join(folder, "inbox");
  const draft = join(inbox, `${kind}.${process.pid}`);
  mkdirSync(inbox, { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, text.slice(0, LONGEST_TEXT), { mode: 0o600 });
  } catch (error) {
    // A full disk still takes an empty file, and its name says enough.
    if (!existsSync(draft)) throw error;
  }
  renameSync(draft, join(inbox, kind));
}

export function takeNotes(folder: string): Note[] {
  const inbox = join(folder, "inbox");
  const names = existsSync(inbox) ? readdirSync(inbox) : [];
  return KINDS.filter((kind) => names.includes(kind)).map((kind) => {
    const text = readFileSync(join(inbox, kind), "utf8");
    rmSync(join(inbox, kind));
    return { kind, text };
  });
}
