import { useState } from "preact/hooks";
import type { Words } from "../../../journal/causes.ts";
import type { Choice, ItemDetail } from "../../contract.ts";
import type { Risk } from "../parts/confirm.tsx";
import { Failure, write } from "../state/api.ts";
import { useAction } from "../state/use-action.ts";
import type { Reading } from "../state/use-read.ts";
import { W } from "../words.ts";
import { type Drafting, useDraft } from "./use-draft.ts";

interface About extends Omit<Risk, "act"> {
  isRisky: boolean;
}

export interface Deciding extends Drafting {
  isBusy: boolean;
  failure?: Failure;
  /** What was sent last, and what the server said of it if it was taken. */
  sent?: { choice: Choice; next?: Words };
  /** A choice that waits for a second press, since it is risky or would lose an edit. */
  risk?: Risk;
  decide(choice: Choice, about: About): void;
  dismissRisk(): void;
}

/** `item` is the one on the screen, which a move to PostgreSQL may have given another number. */
export function useDeciding(
  item: ItemDetail,
  reading: Reading<ItemDetail>,
  onAnswer: (item: ItemDetail) => void,
): Deciding {
  const { isBusy, failure, run } = useAction();
  const drafting = useDraft(item);
  const [sent, setSent] = useState<Deciding["sent"]>();
  const [risk, setRisk] = useState<Risk>();

  async function send(choice: Choice): Promise<void> {
    setSent({ choice });
    try {
      const answer = await write("/review/:id/decision", item.id, { ...choice, openedAt: item.openedAt });
      setSent({ choice, next: answer.next });
      drafting.setDraft(undefined);
      reading.replace(answer.item);
      onAnswer(answer.item);
    } catch (error) {
      if (error instanceof Failure && error.status === 409) await reading.reload();
      throw error;
    }
  }

  function decide(choice: Choice, { label, effects, isRisky }: About): void {
    const act = () => run(() => send(choice));
    const losesEdit = drafting.isEdited && !("text" in choice);
    if (isRisky || losesEdit) setRisk({ label, effects: losesEdit ? [...effects, W.editIsLost] : effects, act });
    else void act();
  }

  return { ...drafting, isBusy, failure, sent, risk, decide, dismissRisk: () => setRisk(undefined) };
}
