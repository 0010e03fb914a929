import { useState } from "preact/hooks";
import type { ItemDetail } from "../../contract.ts";
import { drafts } from "../state/storage.ts";

export interface Draft {
  /** The candidate that it started from. */
  pick: number;
  text: string;
  /** Just asked for, and so to be given the focus. */
  isNew?: boolean;
}

export interface Drafting {
  draft?: Draft;
  /** It differs from its candidate, so there is something to lose. */
  isEdited: boolean;
  setDraft(draft: Draft | undefined): void;
}

/** An edit outlasts a reload, and someone else's decision. */
export function useDraft({ id, openedAt, candidates }: ItemDetail): Drafting {
  const name = `edit.${id}.${openedAt}`;
  const [draft, setDraft] = useState<Draft | undefined>(() => JSON.parse(drafts.read(name) ?? "null") ?? undefined);
  return {
    draft,
    isEdited: !!draft && draft.text !== candidates?.find(({ number }) => number === draft.pick)?.text,
    setDraft(next) {
      drafts.write(name, next && JSON.stringify({ pick: next.pick, text: next.text }));
      setDraft(next);
    },
  };
}
