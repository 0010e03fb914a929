import { useRef, useState } from "preact/hooks";

export interface Held<Value> {
  shown: Value;
  isStale: boolean;
  /** Shows the latest, or this. */
  release(value?: Value): void;
}

/** Follows `latest`, except where that would change what takes up room on the screen, as told by `shapeOf`. */
export function useHeld<Value>(latest: Value, shapeOf: (value: Value) => unknown, isFree: boolean): Held<Value> {
  const held = useRef(latest);
  const [, setReleases] = useState(0);
  const isStale = !isFree && JSON.stringify(shapeOf(held.current)) !== JSON.stringify(shapeOf(latest));
  if (!isStale) held.current = latest;
  return {
    shown: held.current,
    isStale,
    release(value = latest) {
      held.current = value;
      setReleases((count) => count + 1);
    },
  };
}
