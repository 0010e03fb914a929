import { LiveList } from "../parts/live-list.tsx";
import { RowLink } from "../parts/row-link.tsx";
import { Switch } from "../parts/switch.tsx";
import { View } from "../parts/view.tsx";
import { createCell, useCell } from "../state/cell.ts";
import { say } from "../state/preferences.ts";
import { linkTo } from "../state/route.ts";
import { W } from "../words.ts";

const filter = createCell<"eventful" | "all">("all");

export function Runs() {
  const only = useCell(filter);
  return (
    <View title={say(W.runs)} about={W.runsAbout} tools={<Switch label={W.show} choices={W.runFilter} cell={filter} />}>
      <LiveList
        key={only}
        pattern="/runs"
        query={only === "all" ? {} : { only }}
        empty={{ icon: "pulse", title: W.noRuns, about: W.noRunsAbout[only] }}
      >
        {({ id, at, task, model, tone, summary }) => (
          <RowLink
            to={linkTo("runs", id)}
            icon={tone}
            tone={tone}
            title={say(summary)}
            gist={task ?? model ?? id}
            at={at}
          >
            <span class="unseen">{say(W.tone[tone])}</span>
            <span class="clipped">{task && model}</span>
          </RowLink>
        )}
      </LiveList>
    </View>
  );
}
