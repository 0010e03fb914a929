import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Listing } from "../../contract.ts";
import { type Arrivals, addOlder, freshRows, type Identified, mergeNewest, type SteadyRows } from "./steady-rows.ts";

export function useSteadyRows<Row extends Identified>(newest: Listing<Row>, arrivals: Arrivals) {
  const [shown, setShown] = useState<SteadyRows<Row>>(() => freshRows(newest));
  useLayoutEffect(() => setShown((rows) => mergeNewest(rows, newest, arrivals)), [newest.rows]);

  // Nobody is about to press anything in a tab that is out of sight.
  useEffect(() => {
    const tidy = (): unknown => document.hidden && setShown((rows) => withoutGaps(rows));
    addEventListener("visibilitychange", tidy);
    return () => removeEventListener("visibilitychange", tidy);
  }, []);

  return {
    ...shown,
    showNewest: (): void => setShown(freshRows(newest)),
    showOlder: (older: Listing<Row>): void => setShown((rows) => addOlder(rows, older)),
  };
}

function withoutGaps<Row>(rows: SteadyRows<Row>): SteadyRows<Row> {
  return { ...rows, places: rows.places.filter(({ isGone }) => !isGone) };
}
