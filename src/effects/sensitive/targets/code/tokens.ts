const STRING = String.raw`[rbfRBF]{0,2}(?:"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\x60(?:\\.|[^\x60\\])*\x60`;
const tokensAfter = (comment: string): RegExp =>
  new RegExp(String.raw`(${comment})|${STRING}|[\p{L}\w$]+|=>|[=!<>+]=+|::|\n|\S`, "gu");
const SCRIPT_TOKENS = tokensAfter("#.*");
const JAVASCRIPT_TOKENS = tokensAfter(String.raw`//.*|/\*[\s\S]*?\*/`);

/** A source without its comments, and how far it has been read. */
export class Tokens {
  at = 0;
  readonly #all: string[];

  constructor(source: string, language: string) {
    const pattern = language === "javascript" ? JAVASCRIPT_TOKENS : SCRIPT_TOKENS;
    this.#all = Array.from(source.matchAll(pattern)).flatMap(([token, comment]) => (comment ? [] : token));
  }

  get hasMore(): boolean {
    return this.at < this.#all.length;
  }

  /** Empty beyond either end. */
  peek(offset = 0): string {
    return this.#all[this.at + offset] ?? "";
  }

  ahead(count: number): string[] {
    return this.#all.slice(this.at, this.at + count);
  }

  next(): string {
    return this.#all[this.at++] ?? "";
  }

  take(...wanted: string[]): boolean {
    const isNext = wanted.includes(this.peek());
    if (isNext) this.at++;
    return isNext;
  }
}
