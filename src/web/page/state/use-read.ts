import { useEffect, useMemo, useState } from "preact/hooks";
import type { Reads } from "../../contract.ts";
import { type Failure, failureOf, pathOf, read } from "./api.ts";
import { useCell } from "./cell.ts";
import { revision, staleBecause } from "./changes.ts";

const RETRY_MS = 5000;

export interface Reading<Data> {
  /** The latest that came. It outlasts a failed refetch, and a change of query until the new answer is there. */
  data?: Data;
  failure?: Failure;
  reload(): Promise<void>;
  /** Puts in what a write answered, ahead of any read that is still under way. */
  replace(data: Data): void;
}

interface Options<Data> {
  /** `false`: not refetched when the journal or the queue changes. */
  isLive?: boolean;
  /** For what moves on without a trace in either. */
  pollMs?(data: Data): number | undefined;
}

export function useRead<Pattern extends keyof Reads>(
  pattern: Pattern,
  query: Record<string, string | undefined> = {},
  { isLive = true, pollMs }: Options<Reads[Pattern]> = {},
): Reading<Reads[Pattern]> {
  type Data = Reads[Pattern];
  const path = pathOf(pattern, query);
  const [state, setState] = useState<{ data?: Data; failure?: Failure }>({});
  const order = useMemo(() => ({ asked: 0, shown: 0 }), []);
  const seen = useCell(revision);

  function show(place: number, news: typeof state): void {
    if (place < order.shown) return;
    order.shown = place;
    setState(({ data }) => ({ data, ...news }));
  }

  async function reload(): Promise<void> {
    const place = ++order.asked;
    await read<Data>(path).then(
      (data) => show(place, { data }),
      (error) => show(place, { failure: failureOf(error) }),
    );
  }

  useEffect(() => void reload(), [path, isLive && seen]);

  useEffect(() => {
    const { data, failure } = state;
    const mayPass = failure && (failure.status ?? 500) >= 500;
    const delayMs = mayPass ? RETRY_MS : data && pollMs?.(data);
    if (!delayMs) return;
    const timer = setInterval(() => document.hidden || reload(), delayMs);
    return () => clearInterval(timer);
  }, [state, path]);

  useEffect(() => {
    if (!state.data || !state.failure) return;
    staleBecause.set(state.failure.words);
    return () => staleBecause.set(undefined);
  }, [state]);

  return { ...state, reload, replace: (data) => show(++order.asked, { data }) };
}
