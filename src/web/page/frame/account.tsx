import { useState } from "preact/hooks";
import type { Me } from "../../contract.ts";
import { Button } from "../parts/button.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Facts } from "../parts/facts.tsx";
import { Icon } from "../parts/icon.tsx";
import { say } from "../state/preferences.ts";
import { signOut } from "../state/token.ts";
import { W } from "../words.ts";

export function Account({ me }: { me: Me }) {
  const [isOpen, setOpen] = useState(false);
  const label = say(W.account);
  return (
    <>
      <button type="button" class="tool" aria-label={label} title={label} onClick={() => setOpen(true)}>
        <Icon name="person" />
      </button>
      {isOpen && (
        <Dialog title={label} onClose={() => setOpen(false)}>
          <Facts
            facts={[
              { label: W.signedInAs, value: me.name },
              { label: W.access, value: say(me.mayDecide ? W.mayDecide : W.readOnly) },
              { label: W.host, value: me.host },
              { label: W.version, value: me.version },
            ]}
          />
          <div class="buttons">
            <Button onPress={() => setOpen(false)}>{say(W.close)}</Button>
            <Button onPress={signOut}>{say(W.signOut)}</Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
