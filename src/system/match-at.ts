// Each takes a sticky pattern, and leaves its `lastIndex` just past the match.

/** With a global pattern, the next match from `at` on. */
export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

export function isAt(sticky: RegExp, text: string, at: number): boolean {
  sticky.lastIndex = at;
  return sticky.test(text);
}

/** The place after the match at `at`, or `at` if there is none. */
export function skip(sticky: RegExp, text: string, at: number): number {
  return isAt(sticky, text, at) ? sticky.lastIndex : at;
}
