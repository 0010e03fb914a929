import { CALL_BODIES, CALL_OPENERS, OPENER_THAT_OPENCLAW_READS } from "./markup-dialects.ts";

const WORTH_A_LOOK = /[<[`\n]/g;
/** A call's body follows its opener within this much white space. */
const MAX_GAP = 64;

/** Finds a tool call written as text, however the text is split. Markup inside backticks is only quoted. */
export class LeakedCallScanner {
  readonly #bodies: readonly string[];
  /** The end of the text, while more text could change what it means. */
  #undecided = "";
  #suspicious = false;
  /** The length of the run of backticks that opened the code span or fence that the text is in. */
  #openTicks = 0;
  #sawText = false;
  #done = false;
  found = false;

  constructor(toolNames: readonly string[]) {
    this.#bodies = [...CALL_BODIES, ...toolNames];
  }

  /** The text so far must not be shown: it holds a call, or may end with the start of one. */
  get holding(): boolean {
    return this.found || this.#suspicious;
  }

  push(piece: string): void {
    if (this.#done) return;
    const text = this.#undecided + piece;
    this.#undecided = "";
    this.#suspicious = false;
    WORTH_A_LOOK.lastIndex = 0;
    while (!this.#done && this.#undecided === "" && WORTH_A_LOOK.test(text)) {
      WORTH_A_LOOK.lastIndex = this.#look(text, WORTH_A_LOOK.lastIndex - 1);
    }
    this.#sawText ||= text.slice(0, text.length - this.#undecided.length).trim() !== "";
  }

  /** An opener alone on the last line is a call whose body the server swallowed. */
  end(): void {
    const last = this.#undecided;
    this.found ||= this.#suspicious && last.includes("\n") && CALL_OPENERS.includes(last.trimEnd());
  }

  /** Returns where to go on from. */
  #look(text: string, at: number): number {
    if (text[at] === "`") return this.#readTicks(text, at);
    if (text[at] === "\n") {
      // A stray backtick must not quote the rest of the reply.
      if (this.#openTicks < 3) this.#openTicks = 0;
    } else if (this.#openTicks === 0) {
      this.#readMarkup(text, at);
    }
    return at + 1;
  }

  #readTicks(text: string, at: number): number {
    let end = at;
    while (text[end] === "`") end++;
    const length = Math.min(end - at, MAX_GAP);
    if (end === text.length) this.#undecided = "`".repeat(length);
    else if (this.#openTicks === 0) this.#openTicks = length;
    else if (length === this.#openTicks || (this.#openTicks >= 3 && length > this.#openTicks)) this.#openTicks = 0;
    this.#sawText = true;
    return end;
  }

  #readMarkup(text: string, at: number): void {
    const opener = matchAt(text, at, CALL_OPENERS);
    if (opener === undefined) return;
    let body = opener;
    if (opener !== CUT_SHORT) {
      let start = at + opener.length;
      const limit = start + MAX_GAP;
      while (start < limit && text[start]?.trim() === "") start++;
      const match = matchAt(text, start, this.#bodies);
      if (match === undefined) return;
      body = match;
    }
    if (body === CUT_SHORT) {
      this.#undecided = text.slice(at);
      this.#suspicious = true;
      return;
    }
    this.#done = true;
    this.found = opener !== OPENER_THAT_OPENCLAW_READS || this.#sawText || text.slice(0, at).trim() !== "";
  }
}

const CUT_SHORT = "";

/** The option that stands at `at`, or `CUT_SHORT` if the text ends inside one. */
function matchAt(text: string, at: number, options: readonly string[]): string | undefined {
  const whole = options.find((option) => text.startsWith(option, at));
  if (whole !== undefined) return whole;
  const left = text.length - at;
  return options.some((option) => option.length > left && option.startsWith(text.slice(at))) ? CUT_SHORT : undefined;
}
