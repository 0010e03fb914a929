import { answer } from "../answers.ts";
import { findHome } from "../config/home.ts";
import { type Operation, shortId } from "../effects/operation.ts";
import { viewOf } from "../effects/view.ts";
import type { Words } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { withoutControls } from "../output/held/describe.ts";
import { readHeld } from "../output/held/held.ts";
import { requireOwner } from "../review/decider.ts";
import { gistOf, itemLines } from "../review/format.ts";
import { kindOf, type ReviewItem, type Verdict } from "../review/item.ts";
import { findItem, listItems } from "../review/queue.ts";
import { ledgerToChange, ledgerToList, ledgerToShow } from "./open-ledger.ts";
import { indented, type JsonOption, localeLanguage, print } from "./print.ts";

const LONGEST_IN_LIST = 160;
const DEFAULT_WIDTH = 120;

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
  const language = localeLanguage();
  if (kindOf(item) === "output") {
    const { candidateLines } = await import("./review-output.ts");
    const held = await readHeld(ledger.store, id);
    const { contract, candidates, picked = null } = held;
    const width = process.stdout.columns || Number(process.env.COLUMNS) || DEFAULT_WIDTH;
    const whole = { ...item, contract, candidates, picked };
    return print(options, whole, () => [...linesOf(item, LONGEST_IN_LIST), ...candidateLines(held, language, width)]);
  }
  const more = `clawmend effects show ${shortId(item.subject)} → ${WORDS.more[language]}`;
  print(options, item, () => [...linesOf(item), ...indented(kindOf(item) === "effect" ? [more] : [])]);
}

export async function decide(id: number, verdict: Verdict, options: JsonOption & { pick?: number }): Promise<void> {
  const by = requireOwner();
  await using ledger = await ledgerToChange();
  const { item, operation, accepted, next } = await answer(ledger, { id, verdict, by, pick: options.pick });
  if (kindOf(item) === "repair") return (await import("./review-repair.ts")).actOnRepair(findHome(), item, options);
  const language = localeLanguage();
  const answered = { ...item, operation: operation ? viewOf(operation) : null, accepted, next: next[language] };
  print(options, answered, () => [
    `#${id} ${WORDS[verdict][language]}: ${oneLine(nameOf(item, operation), LONGEST_IN_LIST)}`,
    next[language],
    ...(accepted ? ["", withoutControls(accepted.text)] : []),
  ]);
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
