import { useId, useState } from "preact/hooks";
import type { ItemDetail } from "../../contract.ts";
import { Button } from "../parts/button.tsx";
import { Prose } from "../parts/prose.tsx";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";
import type { Deciding } from "./use-deciding.ts";

/** None looks like the right answer, since only the owner knows which is. */
export function Option({ option, deciding }: { option: ItemDetail["options"][number]; deciding: Deciding }) {
  const { choice, label, effect, isRisky } = option;
  const [receipt, setReceipt] = useState("");
  const effectId = useId();
  const press = (): void =>
    deciding.decide(choice === "happened" ? { choice, receipt: receipt.trim() || undefined } : { choice }, {
      label,
      effects: [effect],
      isRisky,
    });
  return (
    <li class="option">
      <Button icon={isRisky ? "warning" : undefined} isBusy={deciding.isBusy} describedBy={effectId} onPress={press}>
        {say(label)}
      </Button>
      <p id={effectId} class="muted small">
        <Prose words={effect} />
      </p>
      {choice === "happened" && (
        <details class="receipt">
          <summary>{say(W.addReceipt)}</summary>
          <label class="field small">
            {say(W.receiptHint)}
            <input type="text" value={receipt} onInput={({ currentTarget }) => setReceipt(currentTarget.value)} />
          </label>
        </details>
      )}
    </li>
  );
}
