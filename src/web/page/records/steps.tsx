import { useState } from "preact/hooks";
import type { Timeline } from "../../../journal/timeline/steps.ts";
import { formatDate, reveal } from "../format.ts";
import { Button } from "../parts/button.tsx";
import { Icon } from "../parts/icon.tsx";
import { Prose } from "../parts/prose.tsx";
import { Time } from "../parts/time.tsx";
import { say } from "../state/preferences.ts";
import { linkTo } from "../state/route.ts";
import { W } from "../words.ts";

/** `operation` is the one on whose own view this is, and to which no step need link. */
export function Steps({ timeline: { steps, isCut }, operation: own }: { timeline: Timeline; operation?: string }) {
  const [showsFields, setShowsFields] = useState(false);
  const dayOf = (place: number): string => formatDate(steps[place]?.at ?? 0, "date");
  const isFirstWith = (name: "item" | "operation", place: number): boolean =>
    steps.findIndex((step) => step[name] === steps[place]?.[name]) === place;
  return (
    <div class="card padded stack">
      <div class="spread steps-head">
        <p class="muted small">{say(isCut ? W.isCut : W.stepCount(steps.length))}</p>
        <Button look="quiet" onPress={() => setShowsFields(!showsFields)}>
          {say(showsFields ? W.hideFields : W.showFields)}
        </Button>
      </div>
      <ol class="steps">
        {steps.map(({ at, kind, tone, text, fields, item, operation }, place) => (
          <li key={place}>
            <span class={`emblem ${tone}`}>
              <Icon name={tone} />
              <span class="unseen">{say(W.tone[tone])}</span>
            </span>
            <div>
              <p class="muted small">
                {say(W.stepKind[kind])} · <Time at={at} as={dayOf(place) === dayOf(place - 1) ? "clock" : "exact"} />
              </p>
              <p>
                <Prose words={text} />
              </p>
              <ul class="fields">
                {!showsFields && fields.model && <li>{reveal(String(fields.model))}</li>}
                {showsFields &&
                  Object.entries(fields).map(([name, value]) => (
                    <li key={name}>
                      {name}={reveal(String(value))}
                    </li>
                  ))}
              </ul>
              <div class="links">
                {item !== undefined && isFirstWith("item", place) && (
                  <a class="link" href={linkTo("review", item)}>
                    <Icon name="inbox" />
                    {say(W.item(item))}
                  </a>
                )}
                {operation && operation !== own && isFirstWith("operation", place) && (
                  <a class="link" href={linkTo("ledger", operation)}>
                    <Icon name="book" />
                    {say(W.inLedger)}
                  </a>
                )}
              </div>
            </div>
          </li>
        ))}
      </ol>
    </div>
  );
}
