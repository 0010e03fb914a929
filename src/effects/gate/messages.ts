import { oneLine } from "../../journal/one-line.ts";
import type { Decision } from "../decide.ts";
import type { Operation, StoredResult } from "../operation.ts";
import { storedText } from "../stored-text.ts";
import type { Write } from "../write.ts";

// What the model reads when a call is not run. Each says what is known, and leaves it one sensible thing to do.

export const SIGNATURE = "[clawmend]";
const LONGEST_QUOTE = 200;
const LONGEST_RESULT = 30_000;
const NO_WAY_ROUND = "Do not send it again, reworded or by another tool. Go on with the rest, and say that it is";

export const AGAIN_COMMAND = "clawmend again";
const AGAIN_OFFER = `If it is meant to happen a second time, as when the user has asked again or you are polling, run the command \`${AGAIN_COMMAND}\` and then repeat the call.`;
export const AGAIN_NOTED_MESSAGE = `${SIGNATURE} Noted. That call will now run each time that you make it.`;
export const NOTHING_TO_REPEAT_MESSAGE = `${SIGNATURE} This changes nothing: it only follows an answer that offers it.`;

export function doneMessage(
  operations: readonly Operation[],
  results: readonly (StoredResult | undefined)[],
  offersAgain: boolean,
): string {
  const receipts = operations.flatMap(({ receipt }) => (receipt ? [`Receipt: ${oneLine(receipt)}`] : []));
  // What a call printed before it was lost track of reads like a failure.
  const text = results.findLast((result, at) => result && operations[at]?.settledBy === "result")?.text.trim();
  const cut = text && text.length > LONGEST_RESULT ? `…${text.slice(-LONGEST_RESULT).toWellFormed()}` : text;
  return [
    `${SIGNATURE} Already done: this call succeeded earlier, so it was not made a second time. Treat it as a success.`,
    ...receipts,
    ...(offersAgain ? [AGAIN_OFFER] : []),
    ...(cut ? ["Its result was:", cut] : []),
  ].join("\n");
}

export function heldMessage(writes: readonly Write[], decisions: readonly Decision[]): string {
  const [only] = decisions;
  if (only && decisions.length === 1) return `${SIGNATURE} This call was not run. ${explain(only)}`;
  const parts = decisions.map((decision, at) => {
    const call = oneLine(storedText(writes[at]?.summary ?? "", LONGEST_QUOTE));
    return `- ${JSON.stringify(call)}: ${explain(decision)}`;
  });
  return [`${SIGNATURE} No part of this call was run.`, ...parts].join("\n");
}

export function unrecordedMessage({ message }: Error): string {
  const cause = oneLine(storedText(message, LONGEST_QUOTE));
  return `${SIGNATURE} This call was not run, and nothing was sent. It writes to the outside, and the ledger that keeps writes from happening twice cannot be written: ${cause}. Reads still work. Tell the user to run \`clawmend status\`.`;
}

export const OWN_REVIEW_MESSAGE = `${SIGNATURE} This call was not run. Only the owner may decide a review item, change the ledger, the guard or who has access, or empty the trash, in their own terminal or with the /clawmend chat command. Tell them what you have found.`;

function explain(decision: Decision): string {
  switch (decision.is) {
    case "send":
    case "replay":
      return "Not done yet. Run it in a call of its own.";
    case "done":
      return "Already done. Leave it out.";
    case "blocked":
      return explainBlock(decision.operation);
    case "doubtful": {
      const earlier = decision.earlier.slice(-3).map(({ summary, state }) => {
        const outcome = state === "confirmed" ? "which succeeded" : "whose outcome is not known";
        return `${JSON.stringify(oneLine(summary, LONGEST_QUOTE))}, ${outcome}`;
      });
      return `It may repeat, in other words, an earlier write to the same target: ${earlier.join("; ")}. It waits for the owner. ${NO_WAY_ROUND} held for review.`;
    }
  }
}

function explainBlock({ id, state, holder, reason, summary }: Operation): string {
  if (state === "confirmed_absent") {
    return `The owner has approved exactly this call to that target, so make it first: ${JSON.stringify(summary)}`;
  }
  if (state === "abandoned") return `The owner has decided against it. ${NO_WAY_ROUND} not being tried again.`;
  if (state === "attempted") {
    const handle = holder?.background ? ` (process session ${holder.background.handle})` : "";
    return `An earlier call to the same target is still running${handle}. Wait for its result, and do not start it again.`;
  }
  return `The same write was sent before and its outcome is unknown (${reason}), so it may have taken effect. It is being looked up or put to the owner: see \`clawmend effects show ${id}\`. ${NO_WAY_ROUND} unconfirmed.`;
}
