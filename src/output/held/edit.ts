import { UsageError } from "../../config/usage-error.ts";
import type { Words } from "../../journal/causes.ts";
import { findItem } from "../../review/queue.ts";
import type { Store } from "../../store/store.ts";
import type { Problem } from "../judgement.ts";
import { pickOf, readHeld } from "./held.ts";
import { replyWith } from "./way-back.ts";

const EMPTY: Words = { en: "the text is empty", zh: "文本为空" };
const NO_CALL: Words = { en: "as the call's arguments, it is not valid JSON", zh: "作为调用参数，它不是有效的 JSON" };
const NO_CONTRACT: Words = {
  en: "the contract is gone from this host or does not load, so the text cannot be checked",
  zh: "本机上没有该约定或它无法加载，因此无法检查此文本",
};

export class BreaksContract extends Error {
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    super("The edit breaks its contract, so nothing was changed.");
    this.problems = problems;
  }
}

/** Judges the owner's text, in place of candidate `pick`, by the rules that ask no model. */
export async function checkEdit(
  home: string,
  store: Store,
  item: number,
  text: string,
  pick?: number,
): Promise<Problem[]> {
  const { openedAt, question } = await findItem(store, item);
  if (!question.startsWith("output")) throw new UsageError(`Item ${item} is no output, so it cannot be edited.`);
  const held = await readHeld(store, item);
  const number = pickOf(held, pick);
  const only = (rule: string, message: Words): Problem[] => [{ rule, kind: "form", message }];
  if (text.trim() === "") return only("missing", EMPTY);
  if (held.wayBack.frames?.[number - 1] && !replyWith(held.wayBack, number, text)) return only("unreadable", NO_CALL);

  const { readContracts } = await import("../contracts/book.ts");
  const { checkOutput } = await import("../contracts/check.ts");
  const contract = readContracts(home).contracts.find(({ name }) => name === held.contract);
  if (!contract) return only("contract", NO_CONTRACT);
  // "Tomorrow" in the source means what it meant then.
  return checkOutput(contract, text, { source: held.source || undefined, now: openedAt }).problems;
}
