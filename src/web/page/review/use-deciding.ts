import { useState } from "preact/hooks";
import type { Words } from "../../../journal/causes.ts";
import type { Choice, ItemDetail } from "../../contract.ts";
import type { Risk } from "../parts/confirm.tsx";
import { Failure, write } from "../state/api.ts";
import { useAction } from "../state/use-action.ts";
import type { Reading } from "../state/use-read.ts";

export interface Deciding {
  isBusy: boolean;
  failure?: Failure;
  /** What was sent last, and what the server said of it if it was taken. */
  sent?: { choice: Choice; next?: Words };
  /** A risky choice that waits for a second press. */
  risk?: Risk;
  decide(choice: Choice, risk?: Omit<Risk, "act">): void;
  dismissRisk(): void;
}

export function useDeciding(id: number, reading: Reading<ItemDetail>, onAnswer: (item: ItemDetail) => void): Deciding {
  const { isBusy, failure, run } = useAction();
  const [sent, setSent] = useState<Deciding["sent"]>();
  const [risk, setRisk] = useState<Risk>();

  async function send(choice: Choice): Promise<void> {
    setSent({ choice });
    try {
      const { item, next } = await write("/review/:id/decision", id, choice);
      setSent({ choice, next });
      reading.replace(item);
      onAnswer(item);
    } catch (error) {
      if (error instanceof Failure && error.status === 409) await reading.reload();
      throw error;
    }
  }

  function decide(choice: Choice, warning?: Omit<Risk, "act">): void {
    const act = () => run(() => send(choice));
    if (warning) setRisk({ ...warning, act });
    else void act();
  }

  return { isBusy, failure, sent, risk, decide, dismissRisk: () => setRisk(undefined) };
}
