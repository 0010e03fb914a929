/** Without case, separators and invisible characters, so `max_tokens` is `maxTokens`. */
export function plain(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}*]/gu, "");
}

export function wordsOf(name: string): string[] {
  return (name.normalize("NFKC").match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|\P{ASCII}+/gu) ?? [])
    .map(plain)
    .filter(Boolean);
}

/** How many slips of the hand lie between them. Infinite, if so many that `written` may be another word. */
export function slips(written: string, meant: string): number {
  const [a, b] = [plain(written), plain(meant)];
  if (a === b) return a === "" && written !== meant ? Infinity : 0;
  if (Math.abs(a.length - b.length) > 2) return Infinity;
  const count = distance(a, b);
  const length = Math.max(a.length, b.length);
  const undoubled = (word: string): string => word.replace(/(.)\1/g, "$1");
  const isShuffle = length === 3 && [...a].sort().join() === [...b].sort().join();
  const most = length >= 8 ? 2 : length >= 4 || isShuffle || undoubled(a) === undoubled(b) ? 1 : 0;
  // `minTokens` is no slip for `maxTokens`, nor `timeoutMs` for `timeouts`.
  return count <= most && !differInMeaning(wordsOf(written), wordsOf(meant)) ? count : Infinity;
}

/** Those that `written` is closest to. More than one means that it has several readings. */
export function nearest(written: string, names: readonly string[]): string[] {
  const scored = [...new Set(names)].map((name) => ({ name, count: slips(written, name) }));
  const least = Math.min(Number.MAX_VALUE, ...scored.map(({ count }) => count));
  return scored.filter(({ count }) => count === least).map(({ name }) => name);
}

const TELLING = ["min", "max", "no", "not", "ms", "mb", "kb", "gb", "sec", "in", "out", "on", "off", "to"];

function differInMeaning(a: string[], b: string[]): boolean {
  const [onlyA, onlyB] = [a.filter((word) => !b.includes(word)), b.filter((word) => !a.includes(word))];
  const isTelling = (word: string): boolean => TELLING.includes(word);
  const isNegated = onlyA.some((x) =>
    onlyB.some((y) => x === `un${y}` || y === `un${x}` || x === `in${y}` || y === `in${x}`),
  );
  const swapsOrAdds = onlyA.every(isTelling) && onlyB.every(isTelling);
  return isNegated || swapsOrAdds || (a.length > b.length && onlyA.some(isTelling));
}

/** Insertions, deletions, replacements, and swaps of two neighbours. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  const cell = (row: number, column: number): number => rows[row]?.[column] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? cell(i - 2, j - 2) + 1 : Infinity;
      row.push(
        Math.min(cell(i - 1, j) + 1, cell(i, j - 1) + 1, cell(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap),
      );
    }
  }
  return cell(a.length, b.length);
}
