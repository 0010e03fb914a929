import type { Senders } from "../../system/processes.ts";
import type { StoredResult } from "../operation.ts";
import type { Outcome } from "../write.ts";
import type { Context } from "./types.ts";

/** What is done at most once: a command or a function. */
export interface Action<Output> {
  /** Tells it from another action under the same key. */
  payload: string;
  summary: string;
  /** Known before it starts, so that a kill at any moment leaves a trail. */
  senders?: Senders;
  /** Never rejects. Calls `follow` once it knows more of its senders. */
  attempt(context: Context, follow: (senders: Senders) => Promise<unknown>): Promise<Ending<Output>>;
  replay(result: StoredResult): Output | undefined;
}

export interface Ending<Output> {
  outcome: Outcome;
  output?: Output;
  result?: StoredResult;
  /** The system's code for why it could not be started. */
  code?: string;
  /** It could not be stopped, and this is how it ends after all. */
  late?: Promise<Ending<Output>>;
}
