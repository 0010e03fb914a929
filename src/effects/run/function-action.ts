import { UsageError } from "../../config/usage-error.ts";
import { parseJson } from "../../protocols/json.ts";
import { GRACE_MS } from "../../system/end-tree.ts";
import { messageOf } from "../../system/message-of.ts";
import { thisProcess } from "../../system/processes.ts";
import type { StoredResult } from "../operation.ts";
import type { Action, Ending } from "./action.ts";
import type { Context, FunctionOptions, FunctionOutput } from "./types.ts";

export function functionAction<Value>({ name, action }: FunctionOptions<Value>): Action<FunctionOutput<Value>> {
  if (typeof name !== "string" || !name || typeof action !== "function") {
    throw new UsageError("runOnce needs a `command`, or a `name` and an `action`. Nothing was run.");
  }

  async function call(context: Context): Promise<Ending<FunctionOutput<Value>>> {
    try {
      const value = await action(context);
      return { outcome: { is: "confirmed" }, output: { value }, result: toResult(value) };
    } catch (error) {
      const { aborted, reason } = context.signal;
      return { outcome: { is: "unknown", reason: aborted ? messageOf(reason) : `it threw: ${messageOf(error)}` } };
    }
  }

  return {
    payload: JSON.stringify({ name }),
    summary: `${name}()`,
    replay({ text, truncated }) {
      return truncated ? undefined : { value: parseJson(text) as Value };
    },
    async attempt(context, follow) {
      const late = call(context);
      const ending = await unlessAborted(late, context.signal, GRACE_MS);
      if (ending) return ending;
      // A function cannot be killed, so nothing proves its absence until it ends, or this process does.
      await follow({ process: thisProcess() });
      return { outcome: { is: "unknown", reason: `${messageOf(context.signal.reason)}, and is still running` }, late };
    },
  };
}

/** Nothing, if the work has not ended by `graceMs` after the signal. */
export function unlessAborted<Value>(
  work: Value | PromiseLike<Value>,
  signal: AbortSignal,
  graceMs = 0,
): Promise<Value | undefined> {
  const { promise: gaveUp, resolve } = Promise.withResolvers<undefined>();
  let timer: NodeJS.Timeout | undefined;
  const giveUp = (): void => {
    timer = setTimeout(resolve, graceMs, undefined);
  };
  if (signal.aborted) giveUp();
  else signal.addEventListener("abort", giveUp);
  return Promise.race([work, gaveUp]).finally(() => {
    clearTimeout(timer);
    signal.removeEventListener("abort", giveUp);
  });
}

function toResult(value: unknown): StoredResult {
  try {
    return { text: JSON.stringify(value) ?? "" };
  } catch {
    // The action took place all the same.
    return { text: "", truncated: true };
  }
}
