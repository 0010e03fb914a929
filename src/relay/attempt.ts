import { ReplyCheck } from "../output/reply-check.ts";
import { classifyError } from "../protocols/errors/classify.ts";
import type { ReplyEvent } from "../protocols/protocol.ts";
import type { Reply, Tokens } from "../protocols/reply.ts";
import { ReplyReader } from "../protocols/reply-reader.ts";
import { type Failure, transportFailure } from "./failure.ts";
import type { Headers } from "./headers.ts";
import { HeldReply } from "./held-reply.ts";
import { isCrowded } from "./relay.ts";
import type { Turn } from "./turn.ts";
import type { UpstreamCall, UpstreamListener } from "./upstream.ts";

/** The most of one reply that is kept in memory. */
const MAX_REPLY_BYTES = 256 * 1024 * 1024;
/** An error names its cause long before this; the rest is an echo of the request. */
const MAX_ERROR_LENGTH = 512 * 1024;
const OPEN_BRACE = 0x7b;
const SPACE = 0x20;
/** Clients send `reasoning_content` back with the next request, and Groq, Cerebras, Mistral and others refuse that. */
const TAKES_REASONING_BACK = /deepseek|moonshot|kimi|minimax|openrouter|bigmodel|\bz\.ai$|dashscope|siliconflow|ollama/;

export interface AttemptListener {
  onSent(attempt: Attempt): void;
  /** More of the reply has come. `progressed` is false for keep-alives. */
  onData(attempt: Attempt, progressed: boolean): void;
  onOver(attempt: Attempt, failure: Failure | undefined): void;
}

/** One request to the provider. It keeps the reply's bytes until someone takes them, and judges the reply. */
export class Attempt implements UpstreamListener {
  readonly number: number;
  readonly check: ReplyCheck;
  readonly startedAt = performance.now();
  progressAt = this.startedAt;
  /** The wait for the first content. */
  startMs: number | undefined;
  longestPauseMs = 0;
  sent = false;
  status = 0;
  headers: Headers = {};

  readonly #turn: Turn;
  readonly #listener: AttemptListener;
  readonly #reader: ReplyReader;
  readonly #call: UpstreamCall;
  readonly #held: HeldReply;
  #bytes = 0;
  #sawBrace = false;
  #reported: Failure | undefined;
  #over = false;

  constructor(turn: Turn, listener: AttemptListener) {
    this.number = turn.enrol(this);
    this.#turn = turn;
    this.#listener = listener;
    this.check = new ReplyCheck(turn.request, turn.config.runaway, turn.repairs, turn.fromOpenClaw);
    this.#held = new HeldReply(turn.request.protocol, this.check, isCrowded(turn.relay));
    this.#reader = new ReplyReader(turn.request.protocol, (event) => this.#onEvent(event));
    this.#call = turn.relay.send(turn.outgoing, this);
  }

  get refused(): boolean {
    return this.status >= 300;
  }

  /** The provider's own counts, cached input included. */
  get tokens(): Tokens | undefined {
    return this.check.tokens;
  }

  /** The kinds of repair that the reply has had. */
  get repairs(): string[] {
    return this.check.repairs;
  }

  /** A token limit or a filter ended the reply. */
  get limited(): boolean {
    return this.check.limited;
  }

  /** The part of the reply's text that has been taken. */
  get shownText(): string {
    return this.check.text.shown;
  }

  /** What the model said, with repairs and amendments. */
  reply(): Reply {
    return this.check.reply();
  }

  /** Once the attempt is over, makes the client end up with `reply`, whose text must begin with `shownText`. */
  amend(reply: Reply): void {
    this.check.amend(reply);
  }

  /** Takes the bytes that nobody has taken yet. */
  take(): Buffer {
    const take = (): Buffer => this.#held.take(this.#reader.unframed, this.#takesReasoning);
    return this.#over ? take() : (this.#guarded(take) ?? Buffer.alloc(0));
  }

  /** OpenClaw sends reasoning back only to the models that need it. */
  readonly #takesReasoning = (): boolean => {
    const { fromOpenClaw, local, outgoing, request } = this.#turn;
    return fromOpenClaw || local || request.protocol.name !== "chat" || TAKES_REASONING_BACK.test(outgoing.host);
  };

  pause(): void {
    this.#call.pause();
  }

  /** The time spent waiting for a slow client is not the provider's silence. */
  resume(): void {
    this.progressAt = performance.now();
    this.#call.resume();
  }

  cancel(): void {
    this.#over = true;
    this.#call.abort();
  }

  /** Stops waiting, and judges what has come. */
  cut(): void {
    this.#conclude({ class: this.sent ? "stall" : "unreachable", verdict: "retry" });
  }

  onSent(): void {
    this.sent = true;
    this.#listener.onSent(this);
  }

  onHeaders(status: number, headers: Headers): void {
    this.status = status;
    this.headers = headers;
    if (this.refused) this.progressAt = performance.now();
  }

  onData(chunk: Buffer): void {
    this.#bytes += chunk.length;
    if (this.#bytes > MAX_REPLY_BYTES) {
      this.#end({ class: "malformed_reply", verdict: "retry", code: "too_large", billed: true });
      return;
    }
    const { check } = this;
    const [progress, wasComplete] = [check.progress, check.complete];
    this.#guarded(() => this.#held.push(this.refused ? chunk : this.#reader.push(chunk)));
    const progressed = check.progress > progress;
    if (progressed) this.#markProgress();
    else if (check.complete !== wasComplete || this.#extendsDocument(chunk)) this.progressAt = performance.now();

    if (this.#reported || check.runsAway) this.#conclude(undefined);
    else this.#listener.onData(this, progressed);
  }

  /** Only a response that ended by itself has a last frame to read. After a cut, half a frame is thrown away. */
  onEnd(): void {
    if (!this.refused) this.#guarded(() => this.#held.push(this.#reader.end()));
    this.#conclude(undefined);
  }

  onError(error: unknown): void {
    this.#conclude(transportFailure(error, this.sent));
  }

  /** One JSON document says nothing until its last byte, but it is not silent. Blank lines are keep-alives. */
  #extendsDocument(chunk: Buffer): boolean {
    if (this.#turn.request.streamed || !this.#reader.unframed) return false;
    this.#sawBrace ||= chunk.includes(OPEN_BRACE);
    return this.#sawBrace && chunk.some((byte) => byte > SPACE);
  }

  /** A reply that cannot be read, such as JSON nested too deeply, must not take the other turns down with it. */
  #guarded<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      this.#reported ??= { class: "malformed_reply", verdict: "retry", code: (error as Error).name };
      return undefined;
    }
  }

  #markProgress(): void {
    const now = performance.now();
    if (this.startMs === undefined) this.startMs = now - this.startedAt;
    else this.longestPauseMs = Math.max(this.longestPauseMs, now - this.progressAt);
    this.progressAt = now;
  }

  #onEvent(event: ReplyEvent): void {
    // Whatever follows the closing marker, the reply itself is whole.
    if (this.check.hasEndMarker && this.check.hasFinishReason) return;
    if (event.type === "error") this.#reported ??= this.#classify(event.body);
    else if (event.type === "malformed") this.#reported ??= { class: "malformed_reply", verdict: "retry" };
    else this.check.push(event);
  }

  #classify(body: string): Failure {
    const { status, headers } = this;
    const error = { status, headers, body: body.slice(0, MAX_ERROR_LENGTH), host: this.#turn.outgoing.host };
    const { rule, ...classification } = classifyError(error, this.#turn.config.error_rules, Date.now());
    return { ...classification, status, code: rule };
  }

  /** `interruption` is what kept the rest of the response from coming, if anything did. */
  #conclude(interruption: Failure | undefined): void {
    if (this.#over) return;
    if (this.refused) {
      const redirect = this.status < 400;
      this.#end(redirect ? undefined : this.#classify(this.#held.peek().toString()));
      return;
    }
    const failure = this.#guarded(() => this.#judge(interruption)) ?? this.#reported;
    this.#end(
      failure && { ...failure, billed: this.check.progress > 0, silentMs: performance.now() - this.progressAt },
    );
  }

  #judge(interruption: Failure | undefined): Failure | undefined {
    const { check } = this;
    if (this.#reported) return this.#reported;
    if (interruption && !check.complete && !check.hasEndMarker) return interruption;
    const verdict = check.verdict(this.#turn.deliversLive);
    if (check.text.closedUnopened && this.#turn.repairs) this.#turn.habits.leaksReasoning = true;
    if (verdict.fault === undefined) return undefined;
    const failure: Failure = { class: verdict.fault, verdict: "retry" };
    if ("hint" in verdict) return { ...failure, hint: verdict.hint, mendable: verdict.mayPass };
    if (verdict.fault === "missing_tool_call") {
      return this.#turn.habits.announcesFalseCalls ? undefined : { ...failure, mendable: true };
    }
    if (verdict.fault === "no_finish_reason") failure.looksWhole = verdict.looksWhole;
    // OpenClaw mends stray characters and smart quotes in arguments, and refuses what it cannot mend.
    if (verdict.fault === "bad_tool_arguments") failure.mendable = verdict.closed && this.#turn.fromOpenClaw;
    return failure;
  }

  #end(failure: Failure | undefined): void {
    this.cancel();
    this.#listener.onOver(this, failure);
  }
}
