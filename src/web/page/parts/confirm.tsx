import type { Words } from "../../../journal/causes.ts";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";
import { Prose } from "./prose.tsx";

export interface Risk {
  label: Words;
  effects: Words[];
  act(): void;
}

export function Confirm({ risk, onClose }: { risk: Risk; onClose(): void }) {
  return (
    <Dialog title={say(W.areYouSure)} onClose={onClose}>
      <div class="inset stack tight">
        <strong>{say(risk.label)}</strong>
        {risk.effects.map((effect) => (
          <p key={effect.en}>
            <Prose words={effect} />
          </p>
        ))}
      </div>
      <div class="buttons">
        <Button onPress={onClose}>{say(W.cancel)}</Button>
        <Button
          look="danger"
          onPress={() => {
            // At once, since nothing behind an open dialog can be given the focus.
            document.querySelector("dialog")?.close();
            onClose();
            risk.act();
          }}
        >
          {say(W.confirm)}
        </Button>
      </div>
    </Dialog>
  );
}
