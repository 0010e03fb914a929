import { LiveList } from "../parts/live-list.tsx";
import { Section } from "../parts/section.tsx";
import { View } from "../parts/view.tsx";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";
import { RepairEntry } from "./repair-entry.tsx";
import { TrashEntry } from "./trash-entry.tsx";

export function Repairs() {
  return (
    <View title={say(W.repairs)} about={W.repairsAbout}>
      <div class="halves">
        <Section title={W.history}>
          <LiveList pattern="/repairs" empty={{ icon: "wrench", title: W.noRepairs, about: W.noRepairsAbout }}>
            {(repair, isGone, reload) => <RepairEntry repair={repair} isGone={isGone} onChange={reload} />}
          </LiveList>
        </Section>
        <Section title={W.trash}>
          <LiveList pattern="/trash" empty={{ icon: "trash", title: W.noTrash, about: W.noTrashAbout }}>
            {(entry, isGone, reload) => <TrashEntry entry={entry} isGone={isGone} onChange={reload} />}
          </LiveList>
        </Section>
      </div>
    </View>
  );
}
