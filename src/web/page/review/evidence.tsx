import type { EvidenceName } from "../../../review/item.ts";
import type { ItemDetail } from "../../contract.ts";
import { type Fact, Facts } from "../parts/facts.tsx";
import { Icon } from "../parts/icon.tsx";
import { Section } from "../parts/section.tsx";
import { Time } from "../parts/time.tsx";
import { say } from "../state/preferences.ts";
import { linkTo } from "../state/route.ts";
import { W } from "../words.ts";

const AS_CODE: readonly EvidenceName[] = ["effect", "call", "resembles", "key", "actions"];

function factOf({ name, label, text }: ItemDetail["evidence"][number]): Fact {
  const at = name === "sentAt" ? Date.parse(text) : Number.NaN;
  return { label, value: Number.isNaN(at) ? text : <Time at={at} as="exact" />, isCode: AS_CODE.includes(name) };
}

export function Evidence({ item: { evidence, run, effect } }: { item: ItemDetail }) {
  return (
    <Section title={W.evidence}>
      <div class="card padded stack tight">
        <Facts facts={evidence.map(factOf)} />
        {(run || effect) && (
          <div class="links">
            {run && (
              <a class="link" href={linkTo("runs", run)}>
                <Icon name="pulse" />
                {say(W.timeline)}
              </a>
            )}
            {effect && (
              <a class="link" href={linkTo("ledger", effect.id)}>
                <Icon name="book" />
                {say(W.inLedger)}
              </a>
            )}
          </div>
        )}
      </div>
    </Section>
  );
}
