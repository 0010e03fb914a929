import { nameOfHost } from "../../store/hosts.ts";
import { openStoreToRead, type Store } from "../../store/store.ts";
import { hostOf, isShared } from "../../store/vantage.ts";
import { hashOf } from "../hash.ts";
import type { Operation } from "../operation.ts";
import { readResult } from "../rows.ts";
import type { Action } from "./action.ts";
import { readByKey, wholeKey } from "./key.ts";
import type { CommonOptions, RunResult } from "./types.ts";
import { verdictOf } from "./verdict.ts";

/** The answer to a call that makes no attempt. */
export async function replay<Output>(
  store: Store,
  action: Action<Output>,
  key: string,
  operation: Operation,
): Promise<RunResult<Output>> {
  const { id, state, dueAt } = operation;
  const place = operation.holder?.place ?? operation;
  const isElsewhere = operation.holder && isShared(store) && place.host !== hostOf(store);
  const elsewhere = isElsewhere ? await nameOfHost(store, place.host) : undefined;
  const answer = { ...verdictOf(operation, undefined, elsewhere), key, id, ran: false };
  if (state !== "confirmed") return answer;
  if (dueAt === undefined) return { ...answer, outputLoss: "pruned" };
  const result = await readResult(store, id);
  if (!result) return answer;
  return { ...answer, output: action.replay(result), outputLoss: result.truncated ? "truncated" : undefined };
}

/** Confirmed is final, so a ledger that is full, locked or read-only can still answer for such a key. */
export async function replayReadOnly<Output>(
  home: string,
  action: Action<Output>,
  options: CommonOptions,
): Promise<RunResult<Output> | undefined> {
  await using store = openStoreToRead(home);
  const { key } = await wholeKey(store, options);
  const operation = await readByKey(store, key);
  const isDone = operation?.state === "confirmed" && operation.payloadHash === hashOf(action.payload);
  return isDone ? await replay(store, action, key, operation) : undefined;
}
