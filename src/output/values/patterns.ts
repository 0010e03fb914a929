/** A pattern's source for any of these words, the longest first. */
export function anyOf(words: Iterable<string>): string {
  const escaped = [...words].sort((a, b) => b.length - a.length).map((word) => word.replace(/[$.]/g, "\\$&"));
  return `(?:${escaped.join("|")})`;
}

export function sticky(source: string): RegExp {
  return new RegExp(source, "iy");
}

/** Each of the words in a row's first cell, which commas divide, gives the row's second. */
export function byWord<Value>(rows: [string, Value][]): Map<string, Value> {
  return new Map(rows.flatMap(([words, value]) => words.split(",").map((word) => [word, value] as const)));
}

/** What joins the two ends of a range. */
export const THROUGH = " ?(?:[-~]{1,2}|to|through|until|till|至|到) ?";
