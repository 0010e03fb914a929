import { findHome } from "../config/home.ts";
import { answerItem } from "../effects/answer.ts";
import { type Operation, shortId } from "../effects/operation.ts";
import { viewOf } from "../effects/view.ts";
import type { Words } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { requireOwner } from "../review/decider.ts";
import { itemLines } from "../review/format.ts";
import { isAboutRepair, type ReviewItem, type Verdict } from "../review/item.ts";
import { decideItem, findItem, listItems } from "../review/queue.ts";
import { ledgerToChange, ledgerToList, ledgerToShow } from "./open-ledger.ts";
import { indented, type JsonOption, localeLanguage, print } from "./print.ts";

const LONGEST_IN_LIST = 160;

const WORDS = {
  none: { en: "Nothing waits for review.", zh: "没有待审核的事项。" },
  approved: { en: "Approved", zh: "已批准" },
  rejected: { en: "Rejected", zh: "已拒绝" },
  withdrawn: { en: "It settled itself", zh: "已自行解决" },
  more: { en: "all the evidence", zh: "查看全部证据" },
} satisfies Record<string, Words>;

export async function listReview(options: JsonOption & { all?: boolean }): Promise<void> {
  await using ledger = await ledgerToList();
  if (!ledger) return print(options, [], () => []);
  const items = await listItems(ledger.store, options.all ? "all" : "open", Number.MAX_SAFE_INTEGER);
  print(options, items, () =>
    items.length > 0
      ? items.flatMap((item) => ["", ...linesOf(item, LONGEST_IN_LIST)]).slice(1)
      : [WORDS.none[localeLanguage()]],
  );
}

export async function showItem(id: number, options: JsonOption): Promise<void> {
  await using ledger = await ledgerToShow();
  const item = await findItem(ledger.store, id);
  const more = `clawmend effects show ${shortId(item.subject)} → ${WORDS.more[localeLanguage()]}`;
  print(options, item, () => [...linesOf(item), ...indented(isAboutRepair(item) ? [] : [more])]);
}

export async function decide(id: number, verdict: Verdict, options: JsonOption): Promise<void> {
  const by = requireOwner();
  await using ledger = await ledgerToChange();
  if (isAboutRepair(await findItem(ledger.store, id))) {
    const { actOnRepair } = await import("./review-repair.ts");
    return actOnRepair(findHome(), await decideItem(ledger.store, id, verdict, by), options);
  }
  const { item, operation, next } = await answerItem(ledger, id, verdict, by);
  const language = localeLanguage();
  const answered = { ...item, operation: operation ? viewOf(operation) : null, next: next[language] };
  print(options, answered, () => [
    `#${id} ${WORDS[verdict][language]}: ${oneLine(nameOf(item, operation), LONGEST_IN_LIST)}`,
    next[language],
  ]);
}

function nameOf({ evidence }: ReviewItem, operation: Operation | undefined): string {
  return operation?.callerKey ? `${operation.callerKey}: ${operation.summary}` : (evidence.effect ?? "");
}

function linesOf(item: ReviewItem, longest?: number): string[] {
  const language = localeLanguage();
  const [title = "", ...rest] = itemLines(item, { language, command: "clawmend review", longest });
  const { status, closedBy, closedAt = 0 } = item;
  const closing = [closedBy && oneLine(closedBy), new Date(closedAt).toISOString()].filter(Boolean).join(", ");
  return [title, ...indented(status === "open" ? rest : [...rest, `${WORDS[status][language]} (${closing})`])];
}
