import type { ItemSummary } from "../../contract.ts";
import { Badge } from "../parts/badge.tsx";
import { RowLink } from "../parts/row-link.tsx";
import { say } from "../state/preferences.ts";
import { linkTo } from "../state/route.ts";
import { W } from "../words.ts";
import { KIND_ICONS, STATUS_TONES } from "./looks.ts";

export function ItemRow({ item, isGone }: { item: ItemSummary; isGone: boolean }) {
  const { id, kind, status, closedBy, host } = item;
  const isOpen = status === "open" && !isGone;
  const facts = [`#${id}`, closedBy ?? say(W.kind[kind]), host && say(W.onHost(host))];
  return (
    <RowLink
      to={linkTo("review", id)}
      icon={isGone ? "good" : KIND_ICONS[kind]}
      tone={isOpen ? "warning" : "off"}
      title={say(isGone ? W.noLongerOpen(id) : item.title)}
      gist={isGone ? "" : item.gist}
      at={item.closedAt ?? item.openedAt}
    >
      {status !== "open" && <Badge tone={STATUS_TONES[status]} words={W.status[status]} />}
      <span class="clipped">{facts.filter(Boolean).join(" · ")}</span>
    </RowLink>
  );
}
