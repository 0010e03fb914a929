import { useState } from "preact/hooks";
import { LiveList } from "../parts/live-list.tsx";
import { Switch } from "../parts/switch.tsx";
import { View } from "../parts/view.tsx";
import { createCell, useCell } from "../state/cell.ts";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";
import { ItemRow } from "./item-row.tsx";

const EMPTY = {
  open: { icon: "good", title: W.needYou(0), about: W.nothingWaits },
  closed: { icon: "inbox", title: W.noneClosed, about: W.noneClosedAbout },
} as const;

export function Queue() {
  const [filter] = useState(() => createCell<"open" | "closed">("open"));
  const status = useCell(filter);
  return (
    <View title={say(W.review)} about={W.reviewAbout} tools={<Switch label={W.show} choices={W.queue} cell={filter} />}>
      <LiveList
        key={status}
        pattern="/review"
        query={{ status }}
        arrivals={status === "open" ? "append" : "wait"}
        empty={EMPTY[status]}
      >
        {(item, isGone) => <ItemRow item={item} isGone={isGone} />}
      </LiveList>
    </View>
  );
}
