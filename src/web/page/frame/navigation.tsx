import { Icon } from "../parts/icon.tsx";
import { useCell } from "../state/cell.ts";
import { openItems } from "../state/changes.ts";
import { say } from "../state/preferences.ts";
import { partsOf } from "../state/route.ts";
import { W } from "../words.ts";

const SECTIONS = [
  { name: "", icon: "overview", words: W.overview },
  { name: "review", icon: "inbox", words: W.review },
  { name: "runs", icon: "pulse", words: W.runs },
  { name: "ledger", icon: "book", words: W.ledger },
  { name: "repairs", icon: "wrench", words: W.repairs },
] as const;

export function Navigation({ path }: { path: string }) {
  const count = useCell(openItems);
  return (
    <>
      <nav aria-label={say(W.sections)}>
        {SECTIONS.map(({ name, icon, words }) => (
          <a key={name} href={`#/${name}`} aria-current={name === partsOf(path).section ? "page" : undefined}>
            <Icon name={icon} />
            {say(words)}
            {name === "review" && count > 0 && <span class="count">{count > 99 ? "99+" : count}</span>}
          </a>
        ))}
      </nav>
      <span class="unseen" role="status">
        {count > 0 && say(W.needYou(count))}
      </span>
    </>
  );
}
