import { useLayoutEffect, useState } from "preact/hooks";

/** A value that outlasts the components that show it. */
export interface Cell<Value> {
  get(): Value;
  set(value: Value): void;
  /** Returns the function that ends it. */
  listen(listener: () => void): () => void;
}

export function createCell<Value>(initial: Value): Cell<Value> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(value) {
      if (value === current) return;
      current = value;
      for (const listener of listeners) listener();
    },
    listen(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export function useCell<Value>(cell: Cell<Value>): Value {
  const [, setSeen] = useState(cell.get());
  useLayoutEffect(() => {
    setSeen(cell.get());
    return cell.listen(() => setSeen(cell.get()));
  }, [cell]);
  return cell.get();
}
