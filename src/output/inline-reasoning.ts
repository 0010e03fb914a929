import {
  AFTER_MENTION,
  closersOfQuote,
  closesInSentence,
  endsInQuote,
  MARKS,
  type Mark,
  type ReasoningDialect,
} from "./reasoning-marks.ts";

export interface PartsListener {
  /** `at` is where it stands in the whole text. */
  onAnswer(text: string, at: number): void;
  onReasoning(text: string): void;
  /** A mark is about to be taken out. */
  onMark(mark: Mark): void;
  /** What looked like the answer so far was reasoning, which `mark` has now closed. */
  onUnopened(mark: Mark): void;
  /** Whether the conversation speaks of these marks, so that one amid the answer is probably meant. */
  isTopic(dialect: ReasoningDialect): boolean;
}

const MARK_START = /<(?=[/|a-zA-Z]|$)|\[(?=[/T]|$)|◁/g;
const BARE_MARK_START = /a/g;
const SENTENCE_OR_LINE_END = /(?:\n|[.!?。！？…>*)）\]}]|\p{Extended_Pictographic}\uFE0F?) ?$/u;
const COLON_OR_CHINESE = /[:：\p{Script=Han}]$/u;
/** Each costs a look at the whole answer, and a reply with more than this is about them. */
const MOST_MARKS_AMID_ANSWER = 32;
const LONGER_THAN_ANY_MARK = 256;
const CONTEXT_CHARS = 4;
const UNDECIDED = Symbol();

/** Parts a reply's text into reasoning and answer, and takes out the marks between them, however the text is split. */
export class InlineReasoning {
  readonly #listener: PartsListener;
  /** "between": at the start or after a mark, where only white space has come. */
  #state: "between" | "thinking" | "answer" = "between";
  /** The end of the text, while more text could change what it means. */
  #undecided = "";
  #decidedLength = 0;
  /** At least the last few characters before that. */
  #decided = "\n";
  #answer = "";
  #sawMark = false;
  #marksAmidAnswer = 0;
  #thinkingIn: ReasoningDialect | undefined;
  #answeringIn: ReasoningDialect | undefined;
  /** A block amid the answer, which is only reasoning if it is closed. */
  #aside: { opener: Mark; text: string } | undefined;
  /** White space that is dropped if the answer's closing mark is all that follows. */
  #gap = "";
  #ending: { hasCalls: boolean } | undefined;

  constructor(listener: PartsListener) {
    this.#listener = listener;
  }

  get isThinking(): boolean {
    return this.#state === "thinking";
  }

  /** What has come but is neither answer nor reasoning yet. */
  get undecided(): string {
    return this.#aside?.opener.text ?? this.#undecided;
  }

  get #previous(): string {
    return this.#decided.slice(-CONTEXT_CHARS);
  }

  push(piece: string): void {
    // Only white space keeps this much undecided, and reading it all again for more would take quadratic time.
    if (this.#undecided.length > LONGER_THAN_ANY_MARK && !this.#ending && piece.trim() === "") {
      this.#undecided += piece;
      return;
    }
    let text = this.#undecided + piece;
    this.#undecided = "";
    while (text !== "") {
      const read = this.#state === "between" ? this.#readBetween(text) : this.#readOn(text);
      if (read === UNDECIDED) {
        this.#undecided = text;
        return;
      }
      const decided = read === text.length ? text : text.slice(0, read);
      this.#decided = read < CONTEXT_CHARS ? this.#decided.slice(-CONTEXT_CHARS) + decided : decided;
      this.#decidedLength += read;
      text = read === text.length ? "" : text.slice(read);
    }
  }

  end(hasCalls: boolean): void {
    this.#ending = { hasCalls };
    this.push("");
    if (!this.#aside) return;
    this.#state = "answer";
    this.#say(this.#aside.opener.text + this.#aside.text);
    this.#aside = undefined;
  }

  /** These return how many characters they have read. */
  #readBetween(text: string): number | typeof UNDECIDED {
    const at = text.search(/\S/);
    if (at < 0 && !this.#ending) return UNDECIDED;
    if (at < 0 && this.#sawMark) return text.length;
    const mark = this.#answer === "" ? this.#markAt(text, at, (each) => this.#mayStandBeforeAnswer(each)) : undefined;
    if (mark === UNDECIDED) return mark;
    const mentioned = mark && (mark.role === "opens" || !this.#sawMark) && this.#isMention(text, at + mark.text.length);
    if (mentioned === UNDECIDED) return mentioned;
    if (mark && !mentioned) {
      this.#take(mark);
      return at + mark.text.length;
    }
    this.#state = "answer";
    if (!this.#sawMark || /\S$/.test(this.#answer.slice(-1))) return 0;
    // The first line keeps an indentation.
    return at - (/\n([ \t]{2,}|\t)$/.exec(text.slice(Math.max(0, at - 80), at))?.[1]?.length ?? 0);
  }

  #readOn(text: string): number | typeof UNDECIDED {
    const start = this.isThinking && this.#thinkingIn?.bare ? BARE_MARK_START : MARK_START;
    start.lastIndex = 0;
    let at = start.test(text) ? start.lastIndex - 1 : text.length;
    if (at === 0) {
      const read = this.isThinking ? this.#readMarkInReasoning(text) : this.#readMarkInAnswer(text);
      if (read !== 0) return read;
      at = 1;
    }
    const plain = at === text.length ? text : text.slice(0, at);
    if (!this.isThinking) this.#say(plain);
    else if (this.#aside) this.#aside.text += plain;
    else this.#listener.onReasoning(plain);
    return at;
  }

  #readMarkInReasoning(text: string): number | typeof UNDECIDED {
    const mark = this.#markAt(
      text,
      0,
      ({ role, dialect }) =>
        (role === "opensAnswer" && !dialect.afterReasoning) || (role === "closes" && dialect === this.#thinkingIn),
    );
    if (mark === undefined || mark === UNDECIDED) return mark ?? 0;
    const inSentence = !SENTENCE_OR_LINE_END.test(this.#previous);
    const mentioned = this.#isMention(text, mark.text.length, inSentence ? AFTER_MENTION : []);
    if (mentioned === UNDECIDED) return mentioned;
    // "I must put it in <final>, as I was told."
    if (mentioned || (inSentence && mark.role === "opensAnswer" && this.#previous.endsWith(" "))) return 0;
    if (this.#aside) {
      this.#listener.onMark(this.#aside.opener);
      this.#listener.onReasoning(this.#aside.text);
      this.#aside = undefined;
    }
    this.#take(mark);
    return mark.text.length;
  }

  #readMarkInAnswer(text: string): number | typeof UNDECIDED {
    if (this.#marksAmidAnswer > MOST_MARKS_AMID_ANSWER) return 0;
    const mark = this.#markAt(text, 0, (each) => this.#mayStandInAnswer(each));
    if (mark === undefined || mark === UNDECIDED) return mark ?? 0;
    const { role, dialect } = mark;
    const after = mark.text.length;
    const isLast = !/\S/.test(text.slice(after));
    if (role === "closesAnswer") return this.#readEndOfAnswer(mark, isLast);
    if (isLast && !this.#ending) return UNDECIDED;
    const mentioned = this.#isMention(text, after);
    if (mentioned === UNDECIDED) return mentioned;

    this.#marksAmidAnswer++;
    const before = this.#answer + this.#gap;
    // After a colon comes an example, and an answer that is data or markup means all of its tags.
    const afterColon = /[:：]$/.test(before.trimEnd().slice(-1));
    const shown =
      role === "closesUnopened"
        ? (afterColon || (!mark.text.includes("|") && COLON_OR_CHINESE.test(this.#previous))) &&
          !closesInSentence(before, text.slice(after))
        : afterColon || /^\s*[<{[]/.test(before);
    const isPaired = role === "closesUnopened" && dialect.opens?.some((opener) => before.includes(opener));
    if (mentioned || shown || isPaired || endsInQuote(before) || this.#listener.isTopic(dialect)) return 0;

    if (role === "opens") {
      this.#aside = { opener: mark, text: "" };
      this.#state = "thinking";
      this.#thinkingIn = dialect;
      return after;
    }
    this.#take(mark);
    // With nothing after it, the text before a stray closer is all the answer there is.
    if (role === "closesUnopened" && (!isLast || this.#ending?.hasCalls)) {
      this.#listener.onUnopened(mark);
      this.#answer = this.#gap = "";
    }
    return after;
  }

  #mayStandBeforeAnswer({ role, dialect }: Mark): boolean {
    if (dialect.afterReasoning) return role === "opensAnswer" && this.#sawMark && !this.#listener.isTopic(dialect);
    return role !== "closesAnswer" || this.#sawMark;
  }

  #mayStandInAnswer({ role, dialect, text }: Mark): boolean {
    if (role === "closesAnswer") return dialect === this.#answeringIn;
    if (role === "closes" || dialect.ordinary) return false;
    if (SENTENCE_OR_LINE_END.test(this.#previous)) return true;
    // Reasoning may end without a full stop, straight before its closer. A sentence about the tag has a space there.
    const previous = this.#previous;
    return (
      role === "closesUnopened" && (text.includes("|") || /[a-z\d]$/i.test(previous) || COLON_OR_CHINESE.test(previous))
    );
  }

  #readEndOfAnswer(mark: Mark, isLast: boolean): number | typeof UNDECIDED {
    if (isLast && !this.#ending) return UNDECIDED;
    this.#marksAmidAnswer++;
    if (!isLast && endsInQuote(this.#answer)) return 0;
    if (isLast) this.#gap = "";
    this.#take(mark);
    return mark.text.length;
  }

  #take(mark: Mark): void {
    const { role, dialect } = mark;
    this.#sawMark = true;
    this.#listener.onMark(mark);
    this.#state = role === "opens" ? "thinking" : "between";
    if (role === "opens") this.#thinkingIn = dialect;
    else if (role === "closesAnswer") this.#answeringIn = undefined;
    else if (role !== "closes" && dialect.closesAnswer) this.#answeringIn = dialect;
  }

  #say(text: string): void {
    const whole = this.#gap + text;
    const said = !this.#answeringIn ? whole : text.trim() === "" ? "" : whole.trimEnd();
    this.#gap = said === whole ? "" : whole.slice(said.length);
    if (said === "") return;
    this.#answer += said;
    this.#listener.onAnswer(said, this.#decidedLength + text.length - whole.length);
  }

  #markAt(text: string, at: number, fits: (mark: Mark) => boolean): Mark | undefined | typeof UNDECIDED {
    for (const mark of MARKS.get(text.slice(at, at + 2)) ?? []) {
      const stands = this.#standsAt(text, at, mark.text);
      if (!stands || !fits(mark)) continue;
      if (stands === UNDECIDED || !(mark.dialect.bare && mark.role === "opens")) return stands === true ? mark : stands;
      const next = text[at + mark.text.length];
      if (next === undefined && !this.#ending) return UNDECIDED;
      if (/[A-Z]/.test(next ?? "")) return mark;
    }
    return undefined;
  }

  #isMention(text: string, at: number, after = AFTER_MENTION): boolean | typeof UNDECIDED {
    const found = [...after, ...closersOfQuote(this.#previous)].map((words) => this.#standsAt(text, at, words));
    return found.includes(true) || (found.includes(UNDECIDED) && UNDECIDED);
  }

  #standsAt(text: string, at: number, words: string): boolean | typeof UNDECIDED {
    if (text.length - at >= words.length) return text.startsWith(words, at);
    return !this.#ending && words.startsWith(text.slice(at)) && UNDECIDED;
  }
}
