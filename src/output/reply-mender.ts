import type { Call, Reply } from "../protocols/reply.ts";
import type { ModelRequest } from "../protocols/request.ts";
import { withCallIds } from "../protocols/writing.ts";
import { promptOf } from "./current-turn.ts";
import { asksToSeeCall } from "./repairs/asks-to-see.ts";
import { repairJsonAnswer } from "./repairs/json-answer.ts";
import { type Repair, repairReply } from "./repairs/repair-reply.ts";
import type { ReplyText } from "./reply-text.ts";
import { withOriginalSpacing } from "./spacing.ts";

/** How a reply ended. */
export interface Ending {
  complete: boolean;
  limited: boolean;
  atStopSequence: boolean;
  hasOtherContent: boolean;
  /** What came in the protocol's own field. */
  reasoning: string | undefined;
}

export type Unmendable =
  | Extract<Repair, { outcome: "reask" }>
  /** The answer was to be JSON. */
  | { fault: "malformed_reply"; hint: string; mayPass: true };

const STORED_CALL: Unmendable = {
  outcome: "reask",
  fault: "tool_call_as_text",
  hint: "You wrote a tool call as text, so it was not run. Make the same call again, as a real tool call.",
  mayPass: false,
};

/** Applies repairs and amendments to one reply, and keeps what the client is to get. */
export class ReplyMender {
  readonly repairs: string[] = [];
  /** What the client is to get in place of what the model said. */
  amended: Reply | undefined;
  readonly #request: ModelRequest;
  readonly #text: ReplyText;
  /** The model's own calls. The list grows as they come. */
  readonly #written: Call[];
  readonly #forOpenClaw: boolean;

  constructor(request: ModelRequest, text: ReplyText, written: Call[], forOpenClaw: boolean) {
    this.#request = request;
    this.#text = text;
    this.#written = written;
    this.#forOpenClaw = forOpenClaw;
  }

  reply(): Reply {
    return this.amended ?? { text: this.#text.answer, calls: this.#written };
  }

  get changedCalls(): Call[] | undefined {
    const calls = this.amended?.calls;
    return calls && !areSame(calls, this.#written) ? calls : undefined;
  }

  amend(reply: Reply): void {
    if (!reply.text.startsWith(this.#text.shown)) throw new Error("Text that has been shown cannot be changed.");
    const isAsWritten = reply.text === this.#text.answer && areSame(reply.calls, this.#written);
    this.amended = isAsWritten ? undefined : withCallIds(reply);
  }

  /** Returns a fault that only the model can mend. */
  repairCalls(ending: Ending, hasMarkup: boolean, live: boolean): Unmendable | undefined {
    const { answer, shown, hasAnswer } = this.#text;
    const written = this.#written;
    if (hasAnswer && !hasMarkup && written.length === 0) return undefined;
    const { body, protocol } = this.#request;
    const given = written.map((call) => this.#withArguments(call, ending));
    // Text in which the scanner found nothing is not read again.
    const repair =
      hasAnswer || written.length > 0
        ? this.repairOf({ text: hasMarkup ? answer : "", calls: given }, ending)
        : this.#callThatEndsReasoning(ending);
    if (repair?.outcome === "reask") return repair;
    if (repair?.outcome !== "repaired") {
      if (areSame(given, written)) return undefined;
      this.amend({ text: answer, calls: given });
      this.repairs.push("arguments");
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
    this.repairs.push(...repair.kinds);
    return undefined;
  }

  repairOf(reply: Reply, ending: Ending): Repair {
    const { tools, toolNames, wantsJson, recentHistory } = this.#request;
    const wantsData = reply.text !== "" && (wantsJson || asksToSeeCall(promptOf(recentHistory()), toolNames));
    return repairReply(reply, tools, { limited: ending.limited, wantsData, forOpenClaw: this.#forOpenClaw });
  }

  /** OpenAI's protocols hand the client the text of the arguments to parse, and an empty text is no JSON. */
  #withArguments(call: Call, ending: Ending): Call {
    const { protocol, tools } = this.#request;
    const isText = protocol.name === "chat" || protocol.name === "responses";
    if (!isText || call.argumentsText.trim() !== "" || !ending.complete || ending.limited) return call;
    return tools.some(({ name, parameters }) => name === call.name && parameters)
      ? { ...call, argumentsText: "{}" }
      : call;
  }

  repairJson(ending: Ending): Unmendable | undefined {
    const { wantsJson, hasStopSequences, recentHistory } = this.#request;
    if (!wantsJson || !this.#text.hasAnswer || ending.hasOtherContent) return undefined;
    // The caller has the start of the value, or has cut off its end.
    if (ending.atStopSequence || recentHistory().at(-1)?.type === "assistant") return undefined;
    const { answer, shown } = this.#text;
    const repair = repairJsonAnswer(answer, shown);
    if ("hint" in repair) return hasStopSequences ? undefined : { fault: "malformed_reply", ...repair, mayPass: true };
    if (repair.text === answer) return undefined;
    this.amend({ text: repair.text, calls: [] });
    this.repairs.push("json");
    return undefined;
  }

  /** A model may make its call before it closes its reasoning. A call that it goes on to think about is only a thought. */
  #callThatEndsReasoning(ending: Ending): Repair | undefined {
    const reasoning = (this.#text.reasoning || (ending.reasoning ?? "")).trim();
    if (reasoning === "" || ending.limited || ending.hasOtherContent) return undefined;
    const repair = this.repairOf({ text: reasoning, calls: [] }, ending);
    if (repair.outcome !== "repaired" || !reasoning.startsWith(repair.reply.text.trim())) return undefined;
    return { ...repair, reply: { text: "", calls: repair.reply.calls } };
  }
}

function areSame(some: readonly Call[], others: readonly Call[]): boolean {
  const isSame = ({ id, name, argumentsText }: Call, other: Call | undefined): boolean =>
    id === other?.id && name === other.name && argumentsText === other.argumentsText;
  return some.length === others.length && some.every((call, at) => isSame(call, others[at]));
}
