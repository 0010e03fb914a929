import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import type { Words } from "../../../journal/causes.ts";
import type { Done } from "../../contract.ts";
import { Button } from "../parts/button.tsx";
import { Confirm } from "../parts/confirm.tsx";
import { Result } from "../parts/result.tsx";
import { useMayDecide } from "../state/me.ts";
import { say } from "../state/preferences.ts";
import { useAction } from "../state/use-action.ts";
import { W } from "../words.ts";

interface Props {
  head: ComponentChildren;
  /** Folded away, so that what is added to it moves nothing. */
  children: ComponentChildren;
  wayBack?: { label: Words; effects: Words[]; take(): Promise<Done> };
  onChange(): Promise<void>;
}

/** A change that was made, and the button that takes it back. */
export function Entry({ head, children, wayBack, onChange }: Props) {
  const { isBusy, failure, run } = useAction();
  const [isAsking, setAsking] = useState(false);
  const [message, setMessage] = useState<Words>();
  const article = useRef<HTMLElement>(null);
  const headId = useId();
  const offer = useMayDecide() && !message ? wayBack : undefined;

  async function take(way: NonNullable<Props["wayBack"]>): Promise<void> {
    setMessage((await way.take()).message);
    article.current?.focus();
    await onChange();
  }

  return (
    <article ref={article} class="entry" tabIndex={-1}>
      <div id={headId} class="stack tight">
        {head}
      </div>
      <div class="entry-foot">
        <details>
          <summary>{say(W.details)}</summary>
          <div class="stack tight">{children}</div>
        </details>
        {offer && (
          <Button isBusy={isBusy} describedBy={headId} onPress={() => setAsking(true)}>
            {say(offer.label)}
          </Button>
        )}
      </div>
      <Result failure={failure} message={message} />
      {offer && isAsking && (
        <Confirm risk={{ ...offer, act: () => run(() => take(offer)) }} onClose={() => setAsking(false)} />
      )}
    </article>
  );
}
