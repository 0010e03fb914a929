const LONGEST = 4000;
const LINE = /.{1,400}(?:\s|$)|.{1,400}/g;
const GRAVE = /fatal|error|fail|denied|invalid|exception|cannot|unable|refused|错|失败|无法|fehler/i;
const GRAVE_CODE = /\bE[A-Z_]{4,}\b/;

/** Of a pasted log: its first line, which may be the owner's own words, and its last distinct errors. */
export function excerptOf(text: string): string {
  if (text.length <= LONGEST) return text;
  const lines = text.match(LINE) ?? [];
  const grave = lines.filter((line) => GRAVE.test(line) || GRAVE_CODE.test(line));
  // Lines that differ only in times, counts and ids are one.
  const distinct = new Map((grave.length > 0 ? grave : lines).map((line) => [line.replace(/[\da-f]/g, ""), line]));
  return `${lines[0] ?? ""}\n${[...distinct.values()].join("\n").slice(-LONGEST)}`;
}
