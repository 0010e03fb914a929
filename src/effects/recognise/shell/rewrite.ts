import type { Token } from "./expand.ts";

/** How a piece of shell code lies in the call's own text. */
export interface Embedding {
  offset: number;
  /** Protects added code from the quotes around the piece. */
  escape(code: string): string;
}

export interface Addition {
  place: Embedding;
  code: string;
}

export const OWN_TEXT: Embedding = { offset: 0, escape: (code) => code };

/** Where the code inside a quoted word lies. Only if it is there letter for letter, so that positions carry over. */
export function embeddingOf({ word, text }: Token, outer: Embedding | undefined): Embedding | undefined {
  if (!outer || word?.type !== "Word" || word.parts?.length !== 1) return undefined;
  const offset = outer.offset + word.pos + 1;
  if (word.text === `'${text}'`) return { offset, escape: (code) => outer.escape(code.replaceAll("'", "'\\''")) };
  if (word.text !== `"${text}"` || /[$`\\]/.test(text)) return undefined;
  return { offset, escape: (code) => outer.escape(code.replace(/[$`"\\]/g, "\\$&")) };
}

export function withAdditions(source: string, additions: readonly Addition[]): string {
  let result = "";
  let from = 0;
  for (const { place, code } of additions.toSorted((a, b) => a.place.offset - b.place.offset)) {
    result += source.slice(from, place.offset) + place.escape(code);
    from = place.offset;
  }
  return result + source.slice(from);
}

export function asArguments(args: readonly string[]): string {
  return args.map((arg) => ` ${quote(arg)}`).join("");
}

/** Only options go bare: a bare number before `>` would name a file descriptor. */
export function quote(arg: string): string {
  return /^-[\w-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`;
}
