import { CATEGORIES, type Category } from "../finding.ts";
import { FINDINGS_ONLY } from "./built-in/findings-only.ts";
import type { Case } from "./case.ts";
import { doubtOf } from "./doubt.ts";
import { type Evidence, evidenceReader } from "./evidence.ts";
import { excerptOf } from "./excerpt.ts";
import { nearestCase } from "./nearest.ts";
import { wordsOf } from "./words.ts";

export interface Match {
  case: Case;
  category: Category;
  /** Above 0.5 and up to 1: how far the category stands out from the next, or from no fault at all. */
  score: number;
}

/** A text that fits one of the owner's own cases this well is that case, whatever the vocabulary says. */
const FITS_OWN = 0.55;

const readers = new WeakMap<readonly Case[], (text: string) => Evidence>();

/** The case that the text describes, or nothing if it is no fault of OpenClaw's. */
export function matchCase(cases: readonly Case[], text: string): Match | undefined {
  const candidates = cases.filter((one) => !FINDINGS_ONLY.includes(one));
  const read = readers.get(cases) ?? evidenceReader(candidates);
  readers.set(cases, read);
  const excerpt = excerptOf(text);
  const evidence = read(excerpt);
  const { scores } = evidence;
  const nearest = (isCandidate: (one: Case) => boolean) =>
    nearestCase(candidates.filter(isCandidate), [wordsOf(excerpt), evidence.words]);

  const own = nearest(({ file }) => file !== undefined);
  if (own && own.fit >= FITS_OWN) return { case: own.case, category: own.case.category, score: Math.min(1, own.fit) };

  const [category, runnerUp] = CATEGORIES.toSorted((a, b) => scores[b] - scores[a]) as [Category, Category];
  const doubt = doubtOf(evidence);
  const best = scores[category] > doubt ? nearest((one) => one.category === category) : undefined;
  const score = scores[category] / (scores[category] + Math.max(scores[runnerUp], doubt));
  return best && { case: best.case, category, score };
}
