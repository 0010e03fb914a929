import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Listing } from "../../contract.ts";
import { say } from "../state/preferences.ts";
import type { Arrivals, Identified } from "../state/steady-rows.ts";
import { useAction } from "../state/use-action.ts";
import { useSteadyRows } from "../state/use-steady-rows.ts";
import { W } from "../words.ts";
import { Button } from "./button.tsx";
import { type Emptiness, Empty } from "./empty.tsx";
import { News } from "./news.tsx";
import { Result } from "./result.tsx";

interface Props<Row> {
  newest: Listing<Row>;
  arrivals: Arrivals;
  empty: Emptiness;
  readOlder(before: string): Promise<Listing<Row>>;
  children(row: Row, isGone: boolean): ComponentChildren;
}

export function Rows<Row extends Identified>({ newest, arrivals, empty, readOlder, children }: Props<Row>) {
  const { places, waiting, before, showNewest, showOlder } = useSteadyRows(newest, arrivals);
  const paging = useAction(W.unreachable);
  const list = useRef<HTMLUListElement>(null);
  const firstOlder = useRef<number | undefined>(undefined);

  // The keyboard goes on with the rows that it asked for.
  useLayoutEffect(() => {
    list.current?.children[firstOlder.current ?? -1]?.querySelector<HTMLElement>("a, summary")?.focus();
    firstOlder.current = undefined;
  }, [before]);

  async function addPage(cursor: string): Promise<void> {
    const older = await readOlder(cursor);
    firstOlder.current = places.length;
    showOlder(older);
  }

  if (places.length === 0) return <Empty {...empty} />;
  return (
    <div class="stack">
      <News words={waiting ? W.showNew(waiting) : undefined} onShow={showNewest} />
      <ul ref={list} class="card rows">
        {places.map(({ row, isGone }) => (
          <li key={row.id}>{children(row, isGone)}</li>
        ))}
      </ul>
      {before && (
        <Button isBusy={paging.isBusy} onPress={() => paging.run(() => addPage(before))}>
          {say(W.showOlder)}
        </Button>
      )}
      <Result failure={paging.failure} />
    </div>
  );
}
