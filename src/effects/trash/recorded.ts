import type { GuardEvent } from "../../journal/event.ts";
import { writeEvent } from "../../journal/journal.ts";
import { oneLine } from "../../journal/one-line.ts";
import { atomically, openLedger } from "../ledger.ts";
import { findSlot, listSlots } from "./entry.ts";
import { discard } from "./prune.ts";
import { type Restored, type Restoring, restore } from "./restore.ts";

// What the owner does with the trash, with its line in the journal.

type Warn = (message: string) => void;

export async function restoreEntry(
  home: string,
  name: string,
  how: Restoring,
  warn: Warn,
): Promise<Restored & { id: string }> {
  const slot = findSlot(home, name);
  const result = restore(slot, how);
  await journal(home, [slot.id], { action: "restore", detail: { files: result.restored.length } }, warn);
  return { id: slot.id, ...result };
}

/** With no names, all of them. Returns their ids. */
export async function discardEntries(home: string, names: readonly string[], warn: Warn): Promise<string[]> {
  const slots = names.length > 0 ? names.map((name) => findSlot(home, name)) : listSlots(home);
  for (const slot of slots) await discard(home, slot);
  const ids = slots.map(({ id }) => id);
  if (ids.length > 0) await journal(home, ids, { action: "discard", detail: {} }, warn);
  return ids;
}

/** The trash needs no database, so a broken one only costs the line. */
async function journal(
  home: string,
  ids: string[],
  event: Pick<GuardEvent, "action" | "detail">,
  warn: Warn,
): Promise<void> {
  try {
    await using ledger = await openLedger(home);
    await atomically(ledger, async ({ store, now }) => {
      for (const run of ids) await writeEvent(store, { at: now(), part: "guard", run, class: "delete", ...event });
    });
  } catch (error) {
    warn(`The journal cannot be written: ${oneLine((error as Error).message)}`);
  }
}
