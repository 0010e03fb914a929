import { useEffect, useRef } from "preact/hooks";
import type { Words } from "../../../journal/causes.ts";
import type { ItemDetail } from "../../contract.ts";
import { Badge } from "../parts/badge.tsx";
import { Copyable } from "../parts/copyable.tsx";
import { Icon } from "../parts/icon.tsx";
import { Notice } from "../parts/notice.tsx";
import { Prose } from "../parts/prose.tsx";
import { Section } from "../parts/section.tsx";
import { Time } from "../parts/time.tsx";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";
import { STATUS_TONES } from "./looks.ts";
import type { Deciding } from "./use-deciding.ts";

const SEQUEL_TONES = { waiting: "waiting", done: "good", owner_must_act: "warning", failed: "bad" } as const;

/** Says so if the item was closed by anything but this tab's own press. */
function surpriseOf({ closedBy }: ItemDetail, { isBusy, failure, sent }: Deciding): Words | undefined {
  if (isBusy || (sent?.next && sent.choice.choice !== "look_again")) return undefined;
  if (!closedBy) return W.settledMeanwhile;
  return failure?.status === 409 ? W.tooLate(closedBy) : W.decidedMeanwhile(closedBy);
}

export function Outcome({ item, deciding, wasOpen }: { item: ItemDetail; deciding: Deciding; wasOpen: boolean }) {
  const { status, closedAt, closedBy, sequel } = item;
  const card = useRef<HTMLDivElement>(null);
  // The button that had the focus has gone. Focus that is elsewhere, as in an edit, stays there.
  useEffect(() => {
    if (wasOpen && document.activeElement === document.body) card.current?.focus({ preventScroll: !deciding.sent });
  }, [deciding.isBusy]);
  const surprise = wasOpen && surpriseOf(item, deciding);
  const next = sequel?.text ?? deciding.sent?.next;
  return (
    <Section title={W.outcome} class="item-decision">
      <div ref={card} class="card padded stack outcome" tabIndex={-1} role="status">
        {surprise && <Notice tone="warning" role="alert" words={surprise} />}
        <p class="item-facts">
          <Badge tone={STATUS_TONES[status]} words={W.status[status]} />
          {closedBy && <strong>{say(W.by(closedBy))}</strong>}
          {closedAt && <Time at={closedAt} as="exact" />}
        </p>
        {next && (
          <div class="stack tight">
            {sequel && (
              <strong class={`verdict ${SEQUEL_TONES[sequel.state]}`}>
                <Icon name={SEQUEL_TONES[sequel.state]} />
                {say(W.sequel[sequel.state])}
              </strong>
            )}
            <p>
              <Prose words={next} />
            </p>
          </div>
        )}
        {sequel?.accepted !== undefined && (
          <div class="stack tight">
            <strong class="small">{say(W.acceptedText)}</strong>
            <Copyable text={sequel.accepted} />
          </div>
        )}
      </div>
    </Section>
  );
}
