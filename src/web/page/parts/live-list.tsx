import type { ComponentChildren } from "preact";
import type { Listing, Reads } from "../../contract.ts";
import { pathOf, read } from "../state/api.ts";
import type { Arrivals } from "../state/steady-rows.ts";
import { useRead } from "../state/use-read.ts";
import type { Emptiness } from "./empty.tsx";
import { Pending } from "./pending.tsx";
import { Rows } from "./rows.tsx";

type Listed = "/review" | "/runs" | "/effects" | "/repairs" | "/trash";
type RowOf<Pattern extends Listed> = Reads[Pattern]["rows"][number];

interface Props<Pattern extends Listed> {
  pattern: Pattern;
  /** Give the list a new `key` with each new query. */
  query?: Record<string, string | undefined>;
  arrivals?: Arrivals;
  empty: Emptiness;
  children(row: RowOf<Pattern>, isGone: boolean, reload: () => Promise<void>): ComponentChildren;
}

export function LiveList<Pattern extends Listed>({ pattern, query, arrivals, empty, children }: Props<Pattern>) {
  type Page = Listing<RowOf<Pattern>>;
  const reading = useRead(pattern, query);
  if (!reading.data) return <Pending reading={reading} />;
  return (
    <Rows
      newest={reading.data as Page}
      arrivals={arrivals ?? "wait"}
      empty={empty}
      readOlder={(before) => read<Page>(pathOf(pattern, { ...query, before }))}
    >
      {(row, isGone) => children(row, isGone, reading.reload)}
    </Rows>
  );
}
