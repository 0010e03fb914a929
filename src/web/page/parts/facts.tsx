import type { ComponentChildren } from "preact";
import type { Words } from "../../../journal/causes.ts";
import { reveal } from "../format.ts";
import { say } from "../state/preferences.ts";

export interface Fact {
  label: Words;
  /** A fact without one is left out. */
  value: ComponentChildren;
  isCode?: boolean;
}

export function Facts({ facts }: { facts: Fact[] }) {
  return (
    <dl class="facts">
      {facts
        .filter(({ value }) => value || value === 0)
        .map(({ label, value, isCode }, place) => (
          <div key={place}>
            <dt>{say(label)}</dt>
            <dd class={isCode ? "code" : undefined}>{typeof value === "string" ? reveal(value) : value}</dd>
          </div>
        ))}
    </dl>
  );
}
