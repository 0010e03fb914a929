import type { Overview } from "../../contract.ts";
import { Icon } from "../parts/icon.tsx";
import { Section } from "../parts/section.tsx";
import { ItemRow } from "../review/item-row.tsx";
import { say } from "../state/preferences.ts";
import { useSteadyRows } from "../state/use-steady-rows.ts";
import { W } from "../words.ts";

/** As high with no item as with many, so that nothing under it moves when one arrives. */
export function NeedsMe({ overview: { needsMe, openItems } }: { overview: Overview }) {
  const { places } = useSteadyRows(
    { rows: needsMe, before: openItems > needsMe.length ? "more" : undefined },
    "append",
  );
  const seeAll = (
    <a class="link" href="#/review">
      {say(W.seeAll)}
      <Icon name="next" />
    </a>
  );
  return (
    <Section title={W.needYou(openItems)} tools={openItems > 0 && seeAll} class="needs-me">
      {places.length === 0 ? (
        <p class="card all-clear">
          <span class="emblem good">
            <Icon name="good" />
          </span>
          {say(W.nothingWaits)}
        </p>
      ) : (
        <ul class="strip">
          {places.map(({ row, isGone }) => (
            <li key={row.id} class="card">
              <ItemRow item={row} isGone={isGone} />
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
