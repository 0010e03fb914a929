import { useState } from "preact/hooks";
import type { ItemDetail } from "../../contract.ts";
import { Badge } from "../parts/badge.tsx";
import { Confirm } from "../parts/confirm.tsx";
import { Diff } from "../parts/diff.tsx";
import { News } from "../parts/news.tsx";
import { Paths } from "../parts/paths.tsx";
import { Section } from "../parts/section.tsx";
import { Time } from "../parts/time.tsx";
import { say } from "../state/preferences.ts";
import { useHeld } from "../state/use-held.ts";
import type { Reading } from "../state/use-read.ts";
import { W } from "../words.ts";
import { Candidates } from "./candidates.tsx";
import { Evidence } from "./evidence.tsx";
import { STATUS_TONES } from "./looks.ts";
import { Options } from "./options.tsx";
import { Outcome } from "./outcome.tsx";
import { useDeciding } from "./use-deciding.ts";

const shapeOf = ({ evidence, options, files, diff }: ItemDetail): unknown => [evidence, options, files, diff];

export function ItemBody({ latest, reading }: { latest: ItemDetail; reading: Reading<ItemDetail> }) {
  const isOpen = latest.status === "open";
  // New evidence would move the options under it, so an open item stays as it is until its reader asks.
  const { shown: item, isStale, release } = useHeld(latest, shapeOf, !isOpen);
  const [wasOpen] = useState(isOpen);
  const deciding = useDeciding(item, reading, release);
  const outcome = <Outcome item={item} deciding={deciding} wasOpen={wasOpen} />;
  return (
    <>
      <p class="item-facts">
        <Badge tone={STATUS_TONES[item.status]} words={W.status[item.status]} />
        <span>
          {say(W.item(item.id))} · <Time at={item.openedAt} />
          {item.host && ` · ${say(W.onHost(item.host))}`}
        </span>
      </p>
      <News words={isStale ? W.showUpdate : undefined} onShow={release} />
      <div class={item.candidates ? "item compared" : "item beside"}>
        {!wasOpen && outcome}
        <div class="item-evidence">
          <Evidence item={item} />
          {item.files && (
            <Section title={W.files}>
              <Paths {...item.files} />
            </Section>
          )}
          {item.diff && (
            <Section title={W.changes}>
              <Diff lines={item.diff} />
            </Section>
          )}
        </div>
        {item.candidates && <Candidates item={item} candidates={item.candidates} deciding={deciding} />}
        {isOpen ? <Options item={item} deciding={deciding} /> : wasOpen && outcome}
      </div>
      {isOpen && deciding.risk && <Confirm risk={deciding.risk} onClose={deciding.dismissRisk} />}
    </>
  );
}
