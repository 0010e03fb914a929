import type { ReplyFault } from "../journal/event.ts";
import type { ReplyEvent } from "../protocols/protocol.ts";
import type { ModelRequest } from "../protocols/request.ts";
import { currentTurn } from "./current-turn.ts";
import { InlineReasoning } from "./inline-reasoning.ts";
import { LeakedCallScanner } from "./leaked-call-scanner.ts";
import { RepetitionDetector } from "./repetition.ts";
import { hasSoundArguments, ToolCalls } from "./tool-calls.ts";
import { continuesToolLoop } from "./tool-loop.ts";

export interface RunawayLimits {
  repeated_chars: number;
  failing_calls: number;
}

export type ReplyVerdict =
  | { fault: undefined }
  /** `looksWhole`: it ends with a closed sentence or a whole call. */
  | { fault: "no_finish_reason"; looksWhole: boolean }
  /** `closed`: the arguments are damaged, but not cut short. */
  | { fault: "bad_tool_arguments"; closed: boolean }
  | { fault: Exclude<ReplyFault, "no_finish_reason" | "bad_tool_arguments"> };

const SENTENCE_END = /(?:[.!?。！？…~～)）\]}"”」』`*|]|\p{Extended_Pictographic}\uFE0F?)\s*$/u;

/** Follows one reply's events, and says what may be shown so far and whether the reply was sound. */
export class ReplyCheck {
  readonly #request: ModelRequest;
  readonly #limits: RunawayLimits;
  readonly #calls = new ToolCalls();
  readonly #inline = new InlineReasoning();
  readonly #repetition: RepetitionDetector;
  /** With no tools offered, markup is the caller's own business. */
  readonly #leak: LeakedCallScanner | undefined;
  #lastText = "";
  #hasOtherContent = false;
  #sawReasoning = false;
  #limited = false;
  #announcesCall = false;
  /** The progress at which the token counts came. */
  #countedAt = -1;
  /** Counts the events that carried content. Keep-alives and empty deltas do not. */
  progress = 0;
  hasFinishReason = false;
  hasEndMarker = false;

  constructor(request: ModelRequest, limits: RunawayLimits) {
    this.#request = request;
    this.#limits = limits;
    this.#repetition = new RepetitionDetector(limits.repeated_chars);
    this.#leak = request.toolNames.length > 0 ? new LeakedCallScanner(request.toolNames) : undefined;
  }

  push(event: Exclude<ReplyEvent, { type: "error" | "malformed" }>): void {
    switch (event.type) {
      case "text":
        this.#readAnswer(this.#inline.push(event.text));
        this.#count(event.text);
        break;
      case "reasoning":
        this.#sawReasoning = true;
        this.#count(event.text);
        break;
      case "tool-call":
        this.#calls.push(event);
        this.#count(event.argumentsText || (event.name ?? ""));
        break;
      case "other":
        this.#hasOtherContent = true;
        this.progress++;
        break;
      case "finish":
        this.hasFinishReason = true;
        this.#limited = event.limited;
        this.#announcesCall = event.announcesCall === true;
        break;
      case "usage":
        this.#countedAt = this.progress;
        break;
      case "end":
        this.hasEndMarker = true;
    }
  }

  #readAnswer(text: string): void {
    if (text === "") return;
    this.#leak?.push(text);
    this.#lastText = text.length < 4 ? this.#lastText.slice(-4) + text : text;
  }

  #count(content: string): void {
    if (content === "") return;
    this.#repetition.push(content);
    if (this.progress > 0 || content.trim() !== "") this.progress++;
  }

  /** Whether what has come so far may go to the client before the verdict. */
  get releasable(): boolean {
    return (
      this.progress > 0 &&
      !this.hasFinishReason &&
      !this.hasEndMarker &&
      this.#calls.all.length === 0 &&
      !this.#leak?.holding
    );
  }

  /** Whether the model has shown that it thinks, whatever the request asked for. */
  get reasons(): boolean {
    return this.#sawReasoning || this.#inline.isThinking;
  }

  /** Whether it has stopped where a model may well stop: after a closed sentence, or at a tool call. */
  get atNaturalStop(): boolean {
    return (
      this.#calls.all.length > 0 ||
      SENTENCE_END.test(this.#lastText.slice(-16)) ||
      /[:：\n]\s*$/.test(this.#lastText.slice(-16))
    );
  }

  get runsAway(): boolean {
    return this.#repetition.found;
  }

  /** Whether the reply says that it is over. Only a verdict says that it is sound. */
  get complete(): boolean {
    return this.hasFinishReason && (this.hasEndMarker || !this.#request.protocol.needsEnd);
  }

  verdict(): ReplyVerdict {
    const calls = this.#calls.all;
    if (this.runsAway) return { fault: "repeated_text" };
    if (this.complete && this.#limited) return { fault: undefined };
    const wrappedUp = this.hasFinishReason || this.hasEndMarker || this.#countedAt === this.progress;
    if (!wrappedUp) return { fault: "truncated" };

    const damaged = calls.find((call) => call.name === "" || !hasSoundArguments(call));
    if (damaged) return { fault: "bad_tool_arguments", closed: /}.{0,3}$/s.test(damaged.argumentsText.trim()) };
    this.#leak?.end();
    if (this.#leak?.found && calls.length === 0) return { fault: "tool_call_as_text" };
    if (calls.length === 0 && !this.#inline.hasAnswer && !this.#hasOtherContent && !this.#mayBeEmpty()) {
      return { fault: "empty_reply" };
    }
    if (calls.length > 0 && continuesToolLoop(this.#request.recentHistory(), calls, this.#limits.failing_calls)) {
      return { fault: "tool_loop" };
    }
    if (this.#announcesCall && calls.length === 0 && !this.#hasOtherContent) return { fault: "missing_tool_call" };
    if (this.complete) return { fault: undefined };

    const closed = calls.length > 0 ? calls.at(-1)?.argumentsText !== "" : SENTENCE_END.test(this.#lastText.slice(-16));
    return { fault: "no_finish_reason", looksWhole: closed };
  }

  /** A model may have nothing to add to a tool's result or to words put in its mouth, or may meet a stop sequence. */
  #mayBeEmpty(): boolean {
    if (this.#inline.isThinking) return false;
    if (this.#request.hasStopSequences && !this.#sawReasoning) return true;
    const last = currentTurn(this.#request.recentHistory()).at(-1);
    return last?.type === "result" || last?.type === "assistant";
  }
}
