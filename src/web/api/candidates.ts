import { LRUCache } from "lru-cache";
import { oneLine } from "../../journal/one-line.ts";
import { compareTexts } from "../../output/compare/compare.ts";
import { excerpt } from "../../output/held/describe.ts";
import { defaultPick, type HeldOutput, readHeld } from "../../output/held/held.ts";
import type { Problem } from "../../output/judgement.ts";
import type { ReviewItem } from "../../review/item.ts";
import type { Store } from "../../store/store.ts";
import type { CandidateView, ProblemView } from "../contract.ts";

const MOST_PROBLEMS = 30;
const LONGEST_PROBLEM = 400;
/** Sending more would hold up the turns, and no browser edits it well. */
const LONGEST_EDITABLE = 1_000_000;

/** An open page asks again at every change, and reading long candidates holds up the turns. Only a decision changes them. */
const recent = new LRUCache<string, CandidateView[]>({ max: 4, ttl: 60_000, ttlAutopurge: true, updateAgeOnGet: true });

export async function readCandidates(store: Store, item: ReviewItem, isExact: boolean): Promise<CandidateView[]> {
  const key = JSON.stringify([item, isExact]);
  const views = recent.get(key) ?? candidatesOf(await readHeld(store, item.id), isExact);
  recent.set(key, views);
  return views;
}

function candidatesOf({ candidates, picked, edited }: HeldOutput, isExact: boolean): CandidateView[] {
  const pick = defaultPick(candidates);
  const columns = compareTexts(
    candidates.map(({ text }) => text),
    pick - 1,
  );
  return candidates.map(({ model, text, problems }, index) => ({
    number: index + 1,
    model: short(model),
    isDefault: index + 1 === pick,
    isPicked: index + 1 === picked && edited === undefined,
    problems: problemViews(problems),
    lines: columns[index] ?? [],
    text: isExact && text.length <= LONGEST_EDITABLE ? text : undefined,
  }));
}

export function problemViews(problems: readonly Problem[]): ProblemView[] {
  const views = problems.slice(0, MOST_PROBLEMS).map(({ field, message }) => ({
    field: field && short(field),
    message: { en: short(message.en), zh: short(message.zh) },
  }));
  const more = problems.length - views.length;
  return more > 0 ? [...views, { message: { en: `… and ${more} more`, zh: `……另有 ${more} 项` } }] : views;
}

function short(text: string): string {
  return oneLine(excerpt(text, LONGEST_PROBLEM));
}
