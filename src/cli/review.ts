import { findHome } from "../config/home.ts";
import { MB, readInput } from "../config/text-file.ts";
import { UsageError } from "../config/usage-error.ts";
import { answer } from "../decisions/answer.ts";
import { sequelOf } from "../decisions/sequel.ts";
import { type Operation, shortId } from "../effects/operation.ts";
import { viewOf } from "../effects/view.ts";
import type { Words } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { problemLines, withoutControls } from "../output/held/describe.ts";
import { BreaksContract } from "../output/held/edit.ts";
import { readHeld } from "../output/held/held.ts";
import { requireOwner } from "../review/decider.ts";
import { gistOf, itemLines } from "../review/format.ts";
import { kindOf, type ReviewItem, type Verdict } from "../review/item.ts";
import { countItems, findItem, listItems } from "../review/queue.ts";
import { ledgerToChange, ledgerToList, ledgerToShow } from "./open-ledger.ts";
import { indented, type JsonOption, localeLanguage, print, printNote } from "./print.ts";

const MOST_LISTED = 50;
const LONGEST_IN_LIST = 160;
const DEFAULT_WIDTH = 120;

const WORDS = {
  none: { en: "Nothing waits for review.", zh: "没有待审核的事项。" },
  approved: { en: "Approved", zh: "已批准" },
  rejected: { en: "Rejected", zh: "已拒绝" },
  resolved: { en: "Resolved", zh: "已查明" },
  withdrawn: { en: "It settled itself", zh: "已自行解决" },
  more: { en: "all the evidence", zh: "查看全部证据" },
  edited: { en: "The accepted edit:", zh: "已采纳的修改：" },
  breaks: {
    en: "Your text breaks the contract, so nothing was changed. Correct it, or add --force.",
    zh: "你的文本不符合约定，未做任何更改。请修正，或加上 --force。",
  },
} satisfies Record<string, Words>;

interface DecideOptions extends JsonOption {
  pick?: number;
  file?: string;
  text?: string;
  force?: boolean;
}

/** A program that asks for JSON would not see the note, so it gets every item unless it sets a limit. */
export async function listReview(options: JsonOption & { all?: boolean; limit?: number }): Promise<void> {
  await using ledger = await ledgerToList();
  if (!ledger) return print(options, [], () => []);
  const { all, json, limit = json ? Number.MAX_SAFE_INTEGER : MOST_LISTED } = options;
  const which = all ? "all" : "open";
  const items = await listItems(ledger.store, which, limit);
  print(options, items, () =>
    items.length > 0
      ? items.flatMap((item) => ["", ...linesOf(item, LONGEST_IN_LIST)]).slice(1)
      : [WORDS.none[localeLanguage()]],
  );

  const total = items.length < limit ? items.length : await countItems(ledger.store, which);
  if (total <= items.length) return;
  const [hidden, command] = [total - items.length, `clawmend review list${all ? " --all" : ""} -n ${total}`];
  const note = {
    en: `Not shown: ${hidden} older. See ${command}`,
    zh: `另有 ${hidden} 项较早的事项未显示，可用 ${command} 查看`,
  };
  printNote(options, note[localeLanguage()]);
}

export async function showItem(id: number, options: JsonOption): Promise<void> {
  await using ledger = await ledgerToShow();
  const item = await findItem(ledger.store, id);
  const language = localeLanguage();
  const after = await sequelOf(ledger, item, findHome());
  const sequel = after ? { ...after, text: after.text[language] } : null;
  const since = indented(sequel ? [oneLine(sequel.text)] : []);
  if (kindOf(item) === "output") {
    const { candidateLines } = await import("./review-output.ts");
    const held = await readHeld(ledger.store, id);
    const { contract, candidates, picked = null, edited = null } = held;
    const width = process.stdout.columns || Number(process.env.COLUMNS) || DEFAULT_WIDTH;
    const whole = { ...item, contract, candidates, picked, edited, sequel };
    return print(options, whole, () => [
      ...linesOf(item, LONGEST_IN_LIST),
      ...since,
      ...candidateLines(held, language, width),
      ...(edited === null ? [] : ["", WORDS.edited[language], withoutControls(edited)]),
    ]);
  }
  const more = `clawmend effects show ${shortId(item.subject)} → ${WORDS.more[language]}`;
  print(options, { ...item, sequel }, () => [
    ...linesOf(item),
    ...since,
    ...indented(kindOf(item) === "effect" ? [more] : []),
  ]);
}

export async function decide(id: number, verdict: Verdict, options: DecideOptions): Promise<void> {
  const by = requireOwner();
  const language = localeLanguage();
  const text = options.file === undefined ? options.text : await readEdit(options.file);
  const decision = { id, verdict, by, pick: options.pick, text, despiteProblems: options.force };
  await using ledger = await ledgerToChange();
  const { item, operation, accepted, next } = await answer(ledger, decision, findHome()).catch((error) => {
    if (!(error instanceof BreaksContract)) throw error;
    throw new Error([WORDS.breaks[language], ...problemLines(error, language).map((line) => `- ${line}`)].join("\n"));
  });
  if (kindOf(item) === "repair") return (await import("./review-repair.ts")).actOnRepair(findHome(), item, options);
  const answered = { ...item, operation: operation ? viewOf(operation) : null, accepted, next: next[language] };
  print(options, answered, () => [
    `#${id} ${WORDS[verdict][language]}: ${oneLine(nameOf(item, operation), LONGEST_IN_LIST)}`,
    next[language],
    ...(accepted ? ["", withoutControls(accepted.text)] : []),
  ]);
}

function readEdit(file: string): Promise<string> {
  return readInput(file, 64 * MB).catch(({ message }: Error) => {
    throw new UsageError(oneLine(`${message}. Nothing was changed.`));
  });
}

function nameOf(item: ReviewItem, operation: Operation | undefined): string {
  return operation?.callerKey ? `${operation.callerKey}: ${operation.summary}` : gistOf(item);
}

function linesOf(item: ReviewItem, longest?: number): string[] {
  const language = localeLanguage();
  const [title = "", ...rest] = itemLines(item, { language, command: "clawmend review", longest });
  const { status, closedBy, closedAt = 0 } = item;
  const closing = [closedBy && oneLine(closedBy), new Date(closedAt).toISOString()].filter(Boolean).join(", ");
  return [title, ...indented(status === "open" ? rest : [...rest, `${WORDS[status][language]} (${closing})`])];
}
