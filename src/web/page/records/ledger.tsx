import { useState } from "preact/hooks";
import { Badge } from "../parts/badge.tsx";
import { LiveList } from "../parts/live-list.tsx";
import { RowLink } from "../parts/row-link.tsx";
import { View } from "../parts/view.tsx";
import { createCell, useCell } from "../state/cell.ts";
import { say } from "../state/preferences.ts";
import { linkTo } from "../state/route.ts";
import { W } from "../words.ts";
import { EFFECT_TONES } from "./effect-tones.ts";

const STATE_CHOICES = Object.entries({ "": W.anyState, unsettled: W.unsettled, ...W.effectState });

const filter = createCell({ state: "", find: "" });

export function Ledger() {
  const query = useCell(filter);
  const [typed, setTyped] = useState(query.find);

  function type(text: string): void {
    setTyped(text);
    if (!text) filter.set({ ...query, find: "" });
  }

  const tools = (
    <form
      class="filters"
      onSubmit={(event) => {
        event.preventDefault();
        filter.set({ ...query, find: typed.trim() });
      }}
    >
      <select
        aria-label={say(W.state)}
        value={query.state}
        onChange={({ currentTarget }) => filter.set({ ...query, state: currentTarget.value })}
      >
        {STATE_CHOICES.map(([state, words]) => (
          <option key={state} value={state}>
            {say(words)}
          </option>
        ))}
      </select>
      <input
        type="search"
        aria-label={say(W.idOrKey)}
        placeholder={say(W.idOrKey)}
        autocapitalize="off"
        value={typed}
        onInput={({ currentTarget }) => type(currentTarget.value)}
      />
      <button type="submit" class="button">
        {say(W.find)}
      </button>
    </form>
  );
  return (
    <View title={say(W.ledger)} about={W.ledgerAbout} tools={tools}>
      <LiveList
        key={JSON.stringify(query)}
        pattern="/effects"
        query={query}
        empty={{ icon: "book", title: W.noEffects, about: query.state || query.find ? W.noMatch : W.noEffectsAbout }}
      >
        {({ id, state, task, call, target, intent, host, updatedAt }, isGone) => (
          <RowLink
            to={linkTo("ledger", id)}
            icon="send"
            tone={isGone ? "off" : EFFECT_TONES[state]}
            title={task}
            gist={/^https?:/.test(target) ? target : call}
            at={updatedAt}
          >
            <Badge tone={isGone ? "off" : EFFECT_TONES[state]} words={isGone ? W.changed : W.effectState[state]} />
            <span class="clipped">{host ? say(W.onHost(host)) : intent}</span>
          </RowLink>
        )}
      </LiveList>
    </View>
  );
}
