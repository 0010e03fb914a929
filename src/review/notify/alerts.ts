import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Language, Words } from "../../journal/causes.ts";
import { redact } from "../../journal/redact.ts";
import { MINUTE_MS } from "../../system/time.ts";
import { notesIn, notifyPath, readNote, removeNote, writeNote } from "./files.ts";

const MOST_KEPT = 200;
const REPEAT_AFTER_MS = 10 * MINUTE_MS;

/** News of this host that asks for no decision. */
export interface NewAlert {
  kind:
    | "gateway_down"
    | "gateway_back"
    | "repaired"
    | "repair_failed"
    | "database_down"
    | "database_back"
    | "output_failed";
  /** The owner's, as far as it is known. */
  language: Language;
  details?: Words[];
  /** The file that says more. */
  report?: string;
}

export interface Alert extends NewAlert {
  id: string;
  at: number;
}

/** Leaves it for whichever process notifies. It needs no database, and never throws. */
export function raiseAlert(home: string, news: NewAlert): void {
  const [ids, at] = [alertIds(home), Date.now()];
  const details = (news.details ?? []).map(({ en, zh }) => ({ en: redact(en), zh: redact(zh) }));
  const [last] = readAlerts(home, ids.slice(-1));
  const isRepeat = last?.kind === news.kind && isDeepStrictEqual(last.details, details);
  if (isRepeat && Math.abs(at - last.at) < REPEAT_AFTER_MS) return;
  // Ids keep their order even if the clock is set back.
  const order = Math.max(at, Number.parseInt(last?.id ?? "0", 10) + 1);
  const id = `${order}-${randomBytes(4).toString("hex")}`;
  writeNote(notifyPath(home, "alerts", id), { ...news, details, id, at } satisfies Alert);
  for (const old of ids.slice(0, -MOST_KEPT)) removeNote(notifyPath(home, "alerts", old));
}

/** Oldest first. */
export function alertIds(home: string): string[] {
  return notesIn(notifyPath(home, "alerts")).filter((name) => /^\d+-/.test(name));
}

export function readAlerts(home: string, ids = alertIds(home)): Alert[] {
  return ids.flatMap((id) => readNote<Alert>(notifyPath(home, "alerts", id)) ?? []);
}
