import { useRef, useState } from "preact/hooks";
import type { Words } from "../../../journal/causes.ts";
import { W } from "../words.ts";
import { type Failure, failureOf } from "./api.ts";

export interface Action {
  isBusy: boolean;
  failure?: Failure;
  /** Does nothing while an earlier call is under way, so a double tap acts once. */
  run(work: () => Promise<void>): Promise<void>;
}

export function useAction(ifUnanswered: Words = W.noAnswer): Action {
  const [state, setState] = useState<{ isBusy: boolean; failure?: Failure }>({ isBusy: false });
  const isRunning = useRef(false);

  async function run(work: () => Promise<void>): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    const failure = await work().then(
      () => undefined,
      (error) => failureOf(error, ifUnanswered),
    );
    isRunning.current = false;
    setState({ isBusy: false, failure });
  }

  return { ...state, run };
}
