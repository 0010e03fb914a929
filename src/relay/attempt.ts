import { ReplyCheck } from "../output/reply-check.ts";
import { classifyError } from "../protocols/errors/classify.ts";
import type { ReplyEvent } from "../protocols/protocol.ts";
import { ReplyReader } from "../protocols/reply-reader.ts";
import { type Failure, transportFailure } from "./failure.ts";
import type { Headers } from "./headers.ts";
import type { Turn } from "./turn.ts";
import type { UpstreamCall, UpstreamListener } from "./upstream.ts";

/** The most of one reply that is kept in memory. */
const MAX_HELD_BYTES = 256 * 1024 * 1024;
/** An error names its cause long before this; the rest is an echo of the request. */
const MAX_ERROR_LENGTH = 512 * 1024;
const OPEN_BRACE = 0x7b;
const SPACE = 0x20;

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
  #held: Buffer[] = [];
  #heldBytes = 0;
  #sawBrace = false;
  #reported: Failure | undefined;
  #over = false;

  constructor(turn: Turn, listener: AttemptListener) {
    this.number = ++turn.attempts;
    this.#turn = turn;
    this.#listener = listener;
    this.check = new ReplyCheck(turn.request, turn.config.runaway);
    this.#reader = new ReplyReader(turn.request.protocol, (event) => this.#onEvent(event));
    this.#call = turn.relay.send(turn.outgoing, this);
  }

  get refused(): boolean {
    return this.status >= 300;
  }

  /** Takes the bytes that nobody has taken yet. */
  take(): Buffer {
    const held = this.#held;
    const bytes = held.length === 1 && held[0] ? held[0] : Buffer.concat(held);
    this.#held = [];
    this.#heldBytes -= bytes.length;
    return bytes;
  }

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
    this.#heldBytes += chunk.length;
    if (this.#heldBytes > MAX_HELD_BYTES) {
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
      this.#end(redirect ? undefined : this.#classify(Buffer.concat(this.#held).toString()));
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
    const verdict = check.verdict();
    if (verdict.fault === undefined) return undefined;
    const failure: Failure = { class: verdict.fault, verdict: "retry" };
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
