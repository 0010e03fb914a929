import { AFTER_TOOL_NAME, CALL_BODIES, CALL_OPENERS, OPENER_THAT_OPENCLAW_READS } from "./markup-dialects.ts";

const WORTH_A_LOOK = /[<[`~\n]/g;
/** A call's body follows its opener within this much white space. */
const MAX_GAP = 64;
const FENCE_LENGTH = 3;

/** Finds a tool call written as text, however the text is split. Markup inside a code span or fence is only quoted. */
export class LeakedCallScanner {
  readonly #toolNames: readonly string[];
  /** The end of the text, while more text could change what it means. */
  #undecided = "";
  /** The character before that. */
  #previous = "\n";
  #suspicious = false;
  /** The backticks or tildes that opened the code span or fence that the text is in. */
  #quote = "";
  #sawText = false;
  #done = false;
  found = false;

  constructor(toolNames: readonly string[]) {
    this.#toolNames = toolNames;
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
    const decided = text.length - this.#undecided.length;
    this.#sawText ||= text.slice(0, decided).trim() !== "";
    this.#previous = text[decided - 1] ?? this.#previous;
  }

  /** An opener alone on the last line is a call whose body the server swallowed. */
  end(): void {
    const last = this.#undecided;
    this.found ||= this.#suspicious && last.includes("\n") && CALL_OPENERS.includes(last.trimEnd());
  }

  /** Returns where to go on from. */
  #look(text: string, at: number): number {
    if (text[at] === "`" || text[at] === "~") return this.#readQuote(text, at);
    if (text[at] === "\n") {
      // A stray backtick must not quote the rest of the reply.
      if (this.#quote.length < FENCE_LENGTH) this.#quote = "";
    } else if (this.#quote === "") {
      this.#readMarkup(text, at);
    }
    return at + 1;
  }

  #readQuote(text: string, at: number): number {
    let end = at;
    while (text[end] === text[at]) end++;
    const run = text.slice(at, Math.min(end, at + MAX_GAP));
    // Tildes also end a cheerful sentence, so only those at the start of a line are a fence.
    const counts = run.startsWith("`") || (run.length >= FENCE_LENGTH && (text[at - 1] ?? this.#previous) === "\n");
    const closes = this.#quote.length >= FENCE_LENGTH ? run.startsWith(this.#quote) : run === this.#quote;
    if (end === text.length) this.#undecided = run;
    else if (counts && this.#quote === "") this.#quote = run;
    else if (counts && closes) this.#quote = "";
    this.#sawText = true;
    return end;
  }

  #bodies(): string[] {
    return [...CALL_BODIES, ...this.#toolNames.flatMap((name) => AFTER_TOOL_NAME.map((next) => name + next))];
  }

  #readMarkup(text: string, at: number): void {
    const opener = matchAt(text, at, CALL_OPENERS);
    if (opener === undefined) return;
    let body = opener;
    if (opener !== CUT_SHORT) {
      let start = at + opener.length;
      const limit = start + MAX_GAP;
      while (start < limit && text[start]?.trim() === "") start++;
      const match = matchAt(text, start, this.#bodies());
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
