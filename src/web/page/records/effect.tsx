import type { EffectDetail } from "../../contract.ts";
import { reveal } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { Copyable } from "../parts/copyable.tsx";
import { type Fact, Facts } from "../parts/facts.tsx";
import { Pending } from "../parts/pending.tsx";
import { Section } from "../parts/section.tsx";
import { Time } from "../parts/time.tsx";
import { View } from "../parts/view.tsx";
import { say } from "../state/preferences.ts";
import { linkTo } from "../state/route.ts";
import { useRead } from "../state/use-read.ts";
import { W } from "../words.ts";
import { EffectSteps } from "./effect-steps.tsx";
import { EFFECT_TONES } from "./effect-tones.ts";

function factsOf(effect: EffectDetail): Fact[] {
  const { field } = W;
  const timeOf = (at: number | null) => at && <Time at={at} as="exact" />;
  return [
    { label: field.call, value: effect.call, isCode: true },
    { label: field.target, value: `${effect.intent} ${effect.target}`, isCode: true },
    { label: field.reason, value: effect.reason },
    { label: field.lastLook, value: effect.lastLook },
    { label: field.receipt, value: effect.receipt },
    { label: field.settledBy, value: effect.settledBy && say(W.settledBy[effect.settledBy]) },
    { label: field.attempts, value: effect.attempts },
    { label: field.createdAt, value: timeOf(effect.createdAt) },
    { label: field.attemptedAt, value: timeOf(effect.attemptedAt) },
    { label: field.updatedAt, value: timeOf(effect.updatedAt) },
    { label: W.host, value: effect.host },
    { label: field.lookup, value: effect.lookup },
    { label: field.key, value: effect.key !== effect.id && effect.key, isCode: true },
    { label: field.sentKey, value: effect.sentKey, isCode: true },
    { label: field.id, value: effect.id, isCode: true },
  ];
}

export function Effect({ id }: { id: string }) {
  const reading = useRead("/effects/:id", { id });
  const effect = reading.data;
  return (
    <View title={reveal(effect?.task ?? say(W.inLedger))} back={{ to: "#/ledger", words: W.ledger }}>
      {effect ? (
        <>
          <p class="item-facts">
            <Badge tone={EFFECT_TONES[effect.state]} words={W.effectState[effect.state]} />
            {effect.reviewItem !== null && (
              <a href={linkTo("review", effect.reviewItem)}>{say(W.waitsAsItem(effect.reviewItem))}</a>
            )}
          </p>
          <div class="halves">
            <Section title={W.details}>
              <div class="card padded stack">
                <Facts facts={factsOf(effect)} />
                {effect.output && (
                  <div class="stack tight">
                    <strong class="small">{say(W.storedResult)}</strong>
                    <Copyable text={effect.output} />
                  </div>
                )}
              </div>
            </Section>
            <EffectSteps id={effect.id} />
          </div>
        </>
      ) : (
        <Pending reading={reading} />
      )}
    </View>
  );
}
