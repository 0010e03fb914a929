/** Every row of one list may be checked against the whole of another, which must then be read only once. */
export function oncePerList<Context, Result>(
  read: (values: readonly unknown[], context: Context) => Result,
): (values: readonly unknown[], context: Context) => Result {
  const known = new WeakMap<readonly unknown[], Result>();
  return (values, context) => {
    if (values.length < 4 && values.every(isShort)) return read(values, context);
    const result = known.get(values) ?? read(values, context);
    known.set(values, result);
    return result;
  };
}

/** A row's own few values are quicker to read than to keep. */
function isShort(value: unknown): boolean {
  return typeof value === "number" || (typeof value === "string" && value.length < 40);
}

/** `flat` is slow, and most lists hold no other. */
export function flattened(values: readonly unknown[]): readonly unknown[] {
  return values.some(Array.isArray) ? values.flat() : values;
}
