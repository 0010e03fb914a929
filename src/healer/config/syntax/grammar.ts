import type { Patch, Token } from "./lexer.ts";

/** A token of the text, or a bracket that a reading adds to it. */
export type Piece = Token & { isAdded?: boolean };

export interface Parse {
  /** The piece at which no reading goes on. Absent if the whole was read. */
  stuckAt?: number;
  /** The pieces that speak against this nesting: by their indentation, as a repeated key, or as a section left empty. */
  oddities: number[];
  /** The commas, colons and values that are missing or too many. */
  patches: (Patch & { after?: Piece })[];
}

const CLOSER = { "{": "}", "[": "]" } as const;
/** No config is nested so deeply, and the stack ends not far beyond. */
const DEEPEST = 500;

/** Reads the pieces with their brackets as they are, and mends the rest. */
export function parse(pieces: Piece[], mostPatches: number): Parse {
  const result: Parse = { oddities: [], patches: [] };
  let at = 0;
  const add = (text: string): unknown => {
    const after = pieces[at - 1] as Piece;
    return result.patches.push({ start: after.end, end: after.end, text, after });
  };
  const mayMend = (): boolean => result.patches.length <= mostPatches;
  const drop = (): unknown => {
    const { start, end } = pieces[at++] as Piece;
    return result.patches.push({ start, end, text: "" });
  };
  const is = (kind: Token["is"], ahead = 0): boolean => pieces[at + ahead]?.is === kind;
  const isValue = (ahead = 0): boolean =>
    is("{", ahead) || is("[", ahead) || (is("word", ahead) && pieces[at + ahead]?.source !== "" && !is(":", ahead + 1));

  function value(depth: number): boolean {
    if (!isValue() || depth > DEEPEST) return false;
    const opener = pieces[at++] as Piece;
    if (opener.is !== "{" && opener.is !== "[") return true;
    const keys = new Set<string>();
    let indent: string | undefined;
    for (;;) {
      while (is(",") && mayMend()) drop();
      const piece = pieces[at];
      if (!piece || !mayMend()) return false;
      const isEnd = piece.is === CLOSER[opener.is];
      if (piece.startsLine && !piece.isAdded) {
        const isInside = piece.indent.length > opener.indent.length && piece.indent === (indent ?? piece.indent);
        if (isEnd ? piece.indent !== opener.indent : !isInside) result.oddities.push(at);
        indent ??= piece.indent;
      }
      if (isEnd && piece.isAdded && pieces[at - 1] === opener) result.oddities.push(at);
      if (isEnd) return Boolean(++at);
      if (!(opener.is === "{" ? member(keys, depth + 1) : value(depth + 1))) return false;
      if (is(",")) at++;
      else if (!is(CLOSER[opener.is])) add(",");
    }
  }

  function member(keys: Set<string>, depth: number): boolean {
    const key = pieces[at] as Piece;
    if (key.is !== "word" || !/^["'\p{ID_Start}$_]/u.test(key.source)) return false;
    if (keys.has(key.source)) result.oddities.push(at);
    keys.add(key.source);
    at++;
    if (!is(":")) {
      if (!isValue() || (is("word") && pieces[at]?.line !== key.line)) return false;
      add(":");
      return value(depth);
    }
    at++;
    while ((is(":") || (is(",") && isValue(1))) && mayMend()) drop();
    // The schema then says whether the setting can go without a value.
    return is(",") || (is("}") && !pieces[at]?.isAdded) ? Boolean(add(" null")) : value(depth);
  }

  const isRead = is("{") || is("[") ? value(0) : false;
  while (isRead && is(",") && mayMend()) drop();
  return isRead && at === pieces.length ? result : { ...result, stuckAt: at };
}
