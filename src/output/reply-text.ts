import type { ModelRequest } from "../protocols/request.ts";
import { InlineReasoning, type PartsListener } from "./inline-reasoning.ts";
import { JsonFlow } from "./json-flow.ts";
import { LeakedCallScanner } from "./leaked-call-scanner.ts";
import { FINAL_TAG, type Mark, mentions, type ReasoningDialect } from "./reasoning-marks.ts";

/**
 * Reasoning in tags is held this long, so that a reply which never gets to its answer can be asked for again unseen.
 * After that the client needs a sign of life.
 */
const QUIET_THINKING_MS = 5000;

/** One reply's text: which part is the answer, what the client has been shown, and what it is to get next. */
export class ReplyText implements PartsListener {
  readonly #request: ModelRequest;
  readonly #parts = new InlineReasoning(this);
  /** With no tools offered, markup is the caller's own business. */
  #leak: LeakedCallScanner | undefined;
  #json: JsonFlow | undefined;
  readonly #repairsJson: boolean;
  /** Scanning waits until someone asks, since one long piece costs less than many short ones. */
  #unscanned = "";
  /** The marks stay in the text, because the caller asked for them or needs them to take back what it was shown. */
  #keepsMarks: boolean;
  #firstMark: Mark | undefined;
  #firstMarkAt = 0;
  #endMark = "";
  #written = "";
  #writtenTaken = 0;
  #answerStart: number | undefined;
  #answerEnd = 0;
  #unshown = "";
  #unshownReasoning = "";
  /** Goes before the rest of the answer. */
  #unshownLead = "";
  #rewritten = false;
  /** The part of the answer that the client has. */
  shown = "";
  reasoning = "";
  hasAnswer = false;
  /** The last few characters of the answer. */
  ending = "";
  closedUnopened = false;

  constructor(request: ModelRequest, repairs: boolean) {
    this.#request = request;
    this.#keepsMarks = !repairs;
    this.#repairsJson = repairs && request.wantsJson;
    this.#scanAfresh();
  }

  get answer(): string {
    return this.shown + this.#unshown;
  }

  get isThinking(): boolean {
    return this.#parts.isThinking;
  }

  /** Whether marks are taken out, so that the provider's bytes cannot pass as they are. */
  get losesMarks(): boolean {
    return this.#firstMark !== undefined && !this.#keepsMarks;
  }

  /** `blankIsFine`: white space before the answer need not wait for what follows it. */
  isHeld(blankIsFine: boolean): boolean {
    const { undecided } = this.#parts;
    if (this.#scanned()?.holding || (undecided !== "" && !(blankIsFine && undecided.trim() === ""))) return true;
    if (this.hasAnswer && this.#json?.holding) return true;
    return this.losesMarks && !this.hasAnswer && performance.now() - this.#firstMarkAt < QUIET_THINKING_MS;
  }

  push(piece: string): void {
    this.#written += piece;
    this.#parts.push(piece);
  }

  /** Returns whether the answer holds a call's markup. */
  end(hasCalls: boolean): boolean {
    this.#parts.end(hasCalls);
    const first = this.#firstMark;
    // With no answer beside it, the element is the answer, and so is a tag that the user asked to see.
    if (first && !this.hasAnswer && !hasCalls && (first.dialect.ordinary || this.#userMentions(first.dialect))) {
      this.#firstMark = undefined;
      this.reasoning = this.#unshownReasoning = "";
      this.onAnswer(this.#written, 0);
      if (!this.#rewritten) this.#show(this.#written.slice(0, this.#writtenTaken));
    }
    this.#scanned()?.end();
    return this.#leak?.found ?? false;
  }

  /** The client gets all that has come, as the provider wrote it. */
  takeAsWritten(): void {
    this.#show(this.#unshown);
    this.#unshownReasoning = this.#endMark = "";
    this.#writtenTaken = this.#written.length;
  }

  /** What the client is to get next, so that its answer becomes `answer`, which begins with `shown`. */
  take(answer?: string): { text: string; reasoning: string } {
    const rest = answer === undefined ? this.#unshown : answer.slice(this.shown.length);
    const saidNothing = !this.hasAnswer && !this.#firstMark;
    const taken =
      this.#keepsMarks || saidNothing
        ? { text: this.#withMarks(rest), reasoning: "" }
        : { text: this.#unshownLead + rest, reasoning: this.#unshownReasoning };
    this.#unshown = rest;
    this.#unshownLead = "";
    this.#rewritten = true;
    this.takeAsWritten();
    return taken;
  }

  #show(start: string): void {
    this.shown += start;
    this.#unshown = start === this.#unshown ? "" : this.#unshown.slice(start.length);
  }

  #withMarks(rest: string): string {
    const before = this.#written.slice(this.#writtenTaken, this.#answerStart);
    // OpenClaw discards what stands outside the final tag, where it has asked for one.
    if (!this.hasAnswer) return before + (rest && this.#systemMentions(FINAL_TAG) ? `<final>${rest}</final>` : rest);
    const after = this.#written.slice(Math.max(this.#writtenTaken, this.#answerEnd));
    return before + rest + (after.includes(this.#endMark) ? after : this.#endMark);
  }

  onAnswer(text: string, at: number): void {
    this.#answerStart ??= at;
    this.#answerEnd = at + text.length;
    this.#unshown += text;
    this.#unscanned += text;
    this.hasAnswer ||= text.trim() !== "";
    this.ending = text.length < 4 ? this.ending.slice(-4) + text : text;
  }

  onReasoning(text: string): void {
    this.reasoning += text;
    this.#unshownReasoning += text;
  }

  onMark(mark: Mark): void {
    if (mark.role === "closesAnswer") this.#endMark = mark.text;
    if (this.#firstMark) return;
    this.#firstMark = mark;
    this.#firstMarkAt = performance.now();
    const { dialect } = mark;
    this.#keepsMarks ||=
      this.#systemMentions(dialect) || this.#systemMentions(FINAL_TAG) || this.#userMentions(dialect);
  }

  /** What has been shown cannot be taken back, but OpenClaw and others drop it themselves when they see the closer. */
  onUnopened(mark: Mark): void {
    if (this.shown === "") this.onReasoning(this.#unshown);
    else if (this.#rewritten) this.#unshownLead += this.#unshown + mark.text;
    else this.#keepsMarks = true;
    this.closedUnopened ||= mark === this.#firstMark;
    this.shown = this.#unshown = "";
    this.#answerStart = undefined;
    this.hasAnswer = false;
    this.#scanAfresh();
  }

  isTopic(dialect: ReasoningDialect): boolean {
    // OpenClaw's own prompt asks for these, and its models do not quote them.
    if (this.#systemMentions(FINAL_TAG)) return false;
    const history = this.#request.recentHistory();
    return this.#systemMentions(dialect) || history.some((item) => "text" in item && mentions(item.text, dialect));
  }

  #systemMentions(dialect: ReasoningDialect): boolean {
    return mentions(this.#request.systemText(), dialect);
  }

  #userMentions(dialect: ReasoningDialect): boolean {
    return this.#request.recentHistory().some((item) => item.type === "user" && mentions(item.text, dialect));
  }

  #scanned(): LeakedCallScanner | undefined {
    if (this.#unscanned === "") return this.#leak;
    this.#leak?.push(this.#unscanned);
    this.#json?.push(this.#unscanned);
    this.#unscanned = "";
    return this.#leak;
  }

  #scanAfresh(): void {
    this.#unscanned = "";
    const { toolNames } = this.#request;
    this.#leak = toolNames.length > 0 ? new LeakedCallScanner(toolNames) : undefined;
    this.#json = this.#repairsJson ? new JsonFlow() : undefined;
  }
}
