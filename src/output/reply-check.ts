import type { ReplyFault } from "../journal/event.ts";
import type { Change } from "../protocols/editing/editing.ts";
import { asObject } from "../protocols/json.ts";
import type { ReplyEvent } from "../protocols/protocol.ts";
import type { Call, Reply, Tokens } from "../protocols/reply.ts";
import type { ModelRequest } from "../protocols/request.ts";
import { withCallIds } from "../protocols/writing.ts";
import { currentTurn, taskOf } from "./current-turn.ts";
import { asksToSeeCall } from "./repairs/asks-to-see.ts";
import { repairJsonAnswer } from "./repairs/json-answer.ts";
import { type Repair, repairReply } from "./repairs/repair-reply.ts";
import { RepetitionDetector } from "./repetition.ts";
import { ReplyText } from "./reply-text.ts";
import { withOriginalSpacing } from "./spacing.ts";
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
  | Extract<Repair, { outcome: "reask" }>
  /** The answer was to be JSON. */
  | { fault: "malformed_reply"; hint: string; mayPass: true }
  | { fault: Exclude<ReplyFault, "no_finish_reason" | "bad_tool_arguments"> };

const STORED_CALL: ReplyVerdict = {
  outcome: "reask",
  fault: "tool_call_as_text",
  hint: "You wrote a tool call as text, so it was not run. Make the same call again, as a real tool call.",
  mayPass: false,
};
const SENTENCE_END = /(?:[.!?。！？…~～)）\]}"”」』`*|]|\p{Extended_Pictographic}\uFE0F?)\s*$/u;

/** Follows one reply's events, says what may be shown so far, repairs what it can, and says whether the reply is sound. */
export class ReplyCheck {
  readonly text: ReplyText;
  readonly #request: ModelRequest;
  readonly #limits: RunawayLimits;
  readonly #mayRepair: boolean;
  readonly #forOpenClaw: boolean;
  readonly #calls = new ToolCalls();
  readonly #repetition: RepetitionDetector;
  readonly #repairs: string[] = [];
  /** What the client is to get in place of what the model said. */
  #amended: Reply | undefined;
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
    this.#forOpenClaw = forOpenClaw;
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
    return this.#amended ?? { text: this.text.answer, calls: this.#calls.all };
  }

  /** The kinds of repair that have been made. */
  get repairs(): string[] {
    return this.text.losesMarks ? ["reasoning_tags", ...this.#repairs] : this.#repairs;
  }

  amend(reply: Reply): void {
    if (!reply.text.startsWith(this.text.shown)) throw new Error("Text that has been shown cannot be changed.");
    const isAsWritten = reply.text === this.text.answer && areSame(reply.calls, this.#calls.all);
    this.#amended = isAsWritten ? undefined : withCallIds(reply);
  }

  /** Whether the client is to get anything but the provider's bytes. */
  get changesReply(): boolean {
    return this.#amended !== undefined || this.text.losesMarks;
  }

  /** What the frames that have come since the last time are to say. */
  takeChange(): Change {
    const calls = this.#amended?.calls;
    return {
      ...this.text.take(this.#amended?.text),
      thinking: this.text.isThinking && !this.hasFinishReason,
      calls: calls && !areSame(calls, this.#calls.all) ? calls : undefined,
    };
  }

  /** Asked once, when no more will come. `live`: text goes to the client as it comes. */
  verdict(live: boolean): ReplyVerdict {
    if (this.runsAway) return { fault: "repeated_text" };
    const wrappedUp = this.hasFinishReason || this.hasEndMarker || this.#countedAt === this.progress;
    if (!wrappedUp) return { fault: "truncated" };

    const hasMarkup = this.text.end(this.#calls.all.length > 0);
    const { tools, body } = this.#request;
    const forbidsCalls = body.tool_choice === "none" || asObject(body.tool_choice).type === "none";
    const repairs = this.#mayRepair && tools.length > 0 && !forbidsCalls;
    const reask = repairs ? this.#repair(hasMarkup, live) : undefined;
    // A second try would meet the same limit, at the highest price that a reply can have.
    if (reask && !(this.complete && this.limited)) return reask;

    const { calls } = this.reply();
    const damaged = calls.find((call) => call.name === "" || !hasSoundArguments(call));
    const hasRepairedCall = this.#amended !== undefined && calls.length > 0 && !damaged;
    if (this.complete && this.limited && !hasRepairedCall) return { fault: undefined };
    if (damaged) return { fault: "bad_tool_arguments", closed: /}.{0,3}$/s.test(damaged.argumentsText.trim()) };
    if (hasMarkup && !repairs && calls.length === 0) {
      const repair = this.#repairOf({ text: this.text.answer, calls });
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
    if (this.complete) return (calls.length === 0 ? this.#repairJson() : undefined) ?? { fault: undefined };

    const closed =
      calls.length > 0 ? calls.at(-1)?.argumentsText !== "" : SENTENCE_END.test(this.text.ending.slice(-16));
    return { fault: "no_finish_reason", looksWhole: closed };
  }

  /** Returns a fault that only the model can mend. */
  #repair(hasMarkup: boolean, live: boolean): ReplyVerdict | undefined {
    const { body, protocol } = this.#request;
    const { answer, shown, hasAnswer } = this.text;
    const written = this.#calls.all;
    const given = written.map((call) => this.#withArguments(call));
    // Text in which the scanner found nothing is not read again.
    const repair =
      hasAnswer || written.length > 0
        ? this.#repairOf({ text: hasMarkup ? answer : "", calls: given })
        : this.#callThatEndsReasoning();
    if (repair?.outcome === "reask") return repair;
    if (repair?.outcome !== "repaired") {
      if (areSame(given, written)) return undefined;
      this.amend({ text: answer, calls: given });
      this.#repairs.push("arguments");
      return undefined;
    }

    const { calls } = repair.reply;
    const text = hasMarkup ? repair.reply.text : answer;
    // A provider that keeps the conversation would refuse the result of a call that it never made.
    const isStored = protocol.name === "responses" && (body.previous_response_id || body.conversation || body.store);
    if (isStored && calls.length > written.length) return STORED_CALL;
    const ids = new Set(written.map(({ id }) => id));
    this.amend({
      text: live || shown ? withOriginalSpacing(text, answer, shown) : text,
      // An id out of the markup may be in use already, or in a form that this provider refuses.
      calls: calls.map((call) => (ids.has(call.id) ? call : { ...call, id: "" })),
    });
    this.#repairs.push(...repair.kinds);
    return undefined;
  }

  #repairOf(reply: Reply): Repair {
    const { tools, toolNames, wantsJson, recentHistory } = this.#request;
    const wantsData = reply.text !== "" && (wantsJson || asksToSeeCall(taskOf(recentHistory()).prompt, toolNames));
    return repairReply(reply, tools, { limited: this.limited, wantsData, forOpenClaw: this.#forOpenClaw });
  }

  /** OpenAI's protocols hand the client the text of the arguments to parse, and an empty text is no JSON. */
  #withArguments(call: Call): Call {
    const { protocol, tools } = this.#request;
    const isText = protocol.name === "chat" || protocol.name === "responses";
    if (!isText || call.argumentsText.trim() !== "" || !this.complete || this.limited) return call;
    return tools.some(({ name, parameters }) => name === call.name && parameters)
      ? { ...call, argumentsText: "{}" }
      : call;
  }

  #repairJson(): ReplyVerdict | undefined {
    const { wantsJson, hasStopSequences, recentHistory } = this.#request;
    if (!wantsJson || !this.#mayRepair || !this.text.hasAnswer || this.#hasOtherContent) return undefined;
    // The caller has the start of the value, or has cut off its end.
    if (this.#atStopSequence || recentHistory().at(-1)?.type === "assistant") return undefined;
    const { answer, shown } = this.text;
    const repair = repairJsonAnswer(answer, shown);
    if ("hint" in repair) return hasStopSequences ? undefined : { fault: "malformed_reply", ...repair, mayPass: true };
    if (repair.text === answer) return undefined;
    this.amend({ text: repair.text, calls: [] });
    this.#repairs.push("json");
    return undefined;
  }

  /** A model may make its call before it closes its reasoning. A call that it goes on to think about is only a thought. */
  #callThatEndsReasoning(): Repair | undefined {
    const reasoning = (this.text.reasoning || (this.#reasoning ?? "")).trim();
    if (reasoning === "" || this.limited || this.#hasOtherContent) return undefined;
    const repair = this.#repairOf({ text: reasoning, calls: [] });
    if (repair.outcome !== "repaired" || !reasoning.startsWith(repair.reply.text.trim())) return undefined;
    return { ...repair, reply: { text: "", calls: repair.reply.calls } };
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

function areSame(some: readonly Call[], others: readonly Call[]): boolean {
  const isSame = ({ id, name, argumentsText }: Call, other: Call | undefined): boolean =>
    id === other?.id && name === other.name && argumentsText === other.argumentsText;
  return some.length === others.length && some.every((call, at) => isSame(call, others[at]));
}
