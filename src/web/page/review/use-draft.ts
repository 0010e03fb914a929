import { useEffect, useState } from "preact/hooks";
import type { ItemDetail } from "../../contract.ts";
import { drafts } from "../state/storage.ts";

export interface Draft {
  /** The candidate that it started from. */
  pick: number;
  text: string;
  /** Just asked for, and so to be given the focus. */
  isNew?: boolean;
}

/** An edit outlasts a reload and someone else's decision. It ends with its author's own. */
export function useDraft(item: ItemDetail, isSpent: boolean): [Draft | undefined, (draft: Draft | undefined) => void] {
  const name = `edit.${item.id}.${item.openedAt}`;
  const [draft, setDraft] = useState<Draft | undefined>(() => JSON.parse(drafts.read(name) ?? "null") ?? undefined);
  function keep(next: Draft | undefined): void {
    drafts.write(name, next && JSON.stringify({ pick: next.pick, text: next.text }));
    setDraft(next);
  }
  useEffect(() => void (isSpent && keep(undefined)), [isSpent]);
  return [isSpent ? undefined : draft, keep];
}
