/**
 * A repair tidies the white space around the markup that it takes out, but in a live stream the client may have had
 * that white space already. So the repaired text keeps the original's for as long as their words agree, and comes out
 * the same however much was shown. `shown` is the start of `original`.
 */
export function withOriginalSpacing(repaired: string, original: string, shown: string): string {
  let [inOriginal, inRepaired] = [0, 0];
  for (;;) {
    while (original[inOriginal]?.trim() === "") inOriginal++;
    let next = inRepaired;
    while (repaired[next]?.trim() === "") next++;
    if (next === repaired.length || repaired[next] !== original[inOriginal]) break;
    inOriginal++;
    inRepaired = next + 1;
  }
  const agreed = inRepaired === 0 ? "" : original.slice(0, inOriginal);
  const start = shown.length > agreed.length ? shown : agreed;
  const rest = repaired.slice(inRepaired);
  return start + (/\s/.test(start.slice(-1)) ? rest.trimStart() : rest);
}
