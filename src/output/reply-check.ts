import type { ReplyFault } from "../journal/event.ts";
import type { Change } from "../protocols/editing/editing.ts";
import type { ReplyEvent } from "../protocols/protocol.ts";
import type { Reply, Tokens } from "../protocols/reply.ts";
import type { ModelRequest } from "../protocols/request.ts";
import { currentTurn } from "./current-turn.ts";
import { RepetitionDetector } from "./repetition.ts";
import { type Ending, ReplyMender, type Unmendable } from "./reply-mender.ts";
import { ReplyText } from "./reply-text.ts";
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
  | Unmendable
  | { fault: Exclude<ReplyFault, "no_finish_reason" | "bad_tool_arguments"> };

const SENTENCE_END = /(?:[.!?。！？…~～)）\]}"”」』`*|]|\p{Extended_Pictographic}\uFE0F?)\s*$/u;

/** Follows one reply's events, says what may be shown so far, has it mended, and says whether the reply is sound. */
export class ReplyCheck {
  readonly text: ReplyText;
  readonly #request: ModelRequest;
  readonly #limits: RunawayLimits;
  readonly #mayRepair: boolean;
  readonly #calls = new ToolCalls();
  readonly #mender: ReplyMender;
  readonly #repetition: RepetitionDetector;
  /** What came in the protocol's own field. */
  #reasoning: string | undefined;
  #isReasoning = false;
  #hasOtherContent = false;
  #announcesCall = false;
  #atStopSequence = false;
  /** The progress at which the token counts came. */
  #countedAt = -1;
  /** Counts the events that carried content. Keep-alives and empty deltas do not. */
  progress = 0;
  hasFinishReason = false;
  hasEndMarker = false;
  /** A token limit or a filter ended the reply. */
  limited = false;
  tokens: Tokens | undefined;

  constructor(request: ModelRequest, limits: RunawayLimits, mayRepair: boolean, forOpenClaw = false) {
    this.text = new ReplyText(request, mayRepair);
    this.#request = request;
    this.#limits = limits;
    this.#mayRepair = mayRepair;
    this.#mender = new ReplyMender(request, this.text, this.#calls.all, forOpenClaw);
    this.#repetition = new RepetitionDetector(limits.repeated_chars);
  }

  push(event: Exclude<ReplyEvent, { type: "error" | "malformed" }>): void {
    switch (event.type) {
      case "text":
        this.#isReasoning = false;
        this.text.push(event.text);
        this.#count(event.text);
        break;
      case "reasoning":
        this.#isReasoning = true;
        this.#reasoning = (this.#reasoning ?? "") + event.text;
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
        this.limited = event.limited;
        this.#atStopSequence = event.atStopSequence === true;
        this.#announcesCall = event.announcesCall === true;
        break;
      case "tokens": {
        const input = Math.max(event.input, this.tokens?.input ?? 0);
        const output = Math.max(event.output, this.tokens?.output ?? 0);
        if (input + output > 0) this.tokens = { input, output };
        break;
      }
      case "usage":
        this.#countedAt = this.progress;
        break;
      case "end":
        this.hasEndMarker = true;
    }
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
      !this.text.isHeld(this.#isReasoning)
    );
  }

  /** Whether the model has shown that it thinks, whatever the request asked for. */
  get reasons(): boolean {
    return this.#reasoning !== undefined || this.text.isThinking;
  }

  /** Whether it has stopped where a model may well stop: after a closed sentence, or at a tool call. */
  get atNaturalStop(): boolean {
    const ending = this.text.ending.slice(-16);
    return this.#calls.all.length > 0 || SENTENCE_END.test(ending) || /[:：\n]\s*$/.test(ending);
  }

  get runsAway(): boolean {
    return this.#repetition.found;
  }

  /** Whether the reply says that it is over. Only a verdict says that it is sound. */
  get complete(): boolean {
    return this.hasFinishReason && (this.hasEndMarker || !this.#request.protocol.needsEnd);
  }

  /** What the client will end up with. */
  reply(): Reply {
    return this.#mender.reply();
  }

  /** The kinds of repair that have been made. */
  get repairs(): string[] {
    return this.text.losesMarks ? ["reasoning_tags", ...this.#mender.repairs] : this.#mender.repairs;
  }

  amend(reply: Reply): void {
    this.#mender.amend(reply);
  }

  /** Whether the client is to get anything but the provider's bytes. */
  get changesReply(): boolean {
    return this.#mender.amended !== undefined || this.text.losesMarks;
  }

  /** What the frames that have come since the last time are to say. */
  takeChange(): Change {
    return {
      ...this.text.take(this.#mender.amended?.text),
      thinking: this.text.isThinking && !this.hasFinishReason,
      calls: this.#mender.changedCalls,
    };
  }

  /** Asked once, when no more will come. `live`: text goes to the client as it comes. */
  verdict(live: boolean): ReplyVerdict {
    if (this.runsAway) return { fault: "repeated_text" };
    const wrappedUp = this.hasFinishReason || this.hasEndMarker || this.#countedAt === this.progress;
    if (!wrappedUp) return { fault: "truncated" };

    const hasMarkup = this.text.end(this.#calls.all.length > 0);
    const { toolNames, forbidsCalls } = this.#request;
    const repairs = this.#mayRepair && toolNames.length > 0 && !forbidsCalls;
    const ending: Ending = {
      complete: this.complete,
      limited: this.limited,
      atStopSequence: this.#atStopSequence,
      hasOtherContent: this.#hasOtherContent,
      reasoning: this.#reasoning,
    };
    const reask = repairs ? this.#mender.repairCalls(ending, hasMarkup, live) : undefined;
    // A second try would meet the same limit, at the highest price that a reply can have.
    if (reask && !(this.complete && this.limited)) return reask;

    const { calls } = this.reply();
    const damaged = calls.find((call) => call.name === "" || !hasSoundArguments(call));
    const hasRepairedCall = this.#mender.amended !== undefined && calls.length > 0 && !damaged;
    if (this.complete && this.limited && !hasRepairedCall) return { fault: undefined };
    if (damaged) return { fault: "bad_tool_arguments", closed: /}.{0,3}$/s.test(damaged.argumentsText.trim()) };
    if (hasMarkup && !repairs && calls.length === 0) {
      const repair = this.#mender.repairOf({ text: this.text.answer, calls }, ending);
      if (repair.outcome === "reask" ? !repair.mayPass : repair.outcome === "repaired")
        return { fault: "tool_call_as_text" };
    }
    if (calls.length === 0 && !this.text.hasAnswer && !this.#hasOtherContent && !this.#mayBeEmpty()) {
      return { fault: "empty_reply" };
    }
    if (calls.length > 0 && continuesToolLoop(this.#request.recentHistory(), calls, this.#limits.failing_calls)) {
      return { fault: "tool_loop" };
    }
    if (this.#announcesCall && calls.length === 0 && !this.#hasOtherContent) return { fault: "missing_tool_call" };
    if (this.complete)
      return (
        (calls.length === 0 && this.#mayRepair ? this.#mender.repairJson(ending) : undefined) ?? { fault: undefined }
      );

    const closed =
      calls.length > 0 ? calls.at(-1)?.argumentsText !== "" : SENTENCE_END.test(this.text.ending.slice(-16));
    return { fault: "no_finish_reason", looksWhole: closed };
  }

  /** A model may have nothing to add to a tool's result or to words put in its mouth, or may meet a stop sequence. */
  #mayBeEmpty(): boolean {
    if (this.#atStopSequence) return true;
    if (this.text.isThinking) return false;
    if (this.#request.hasStopSequences && this.#reasoning === undefined) return true;
    const last = currentTurn(this.#request.recentHistory()).at(-1);
    return last?.type === "result" || last?.type === "assistant";
  }
}
