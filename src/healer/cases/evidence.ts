import { CATEGORIES, type Category } from "../finding.ts";
import { NOT_OURS, OURS } from "./built-in/scope.ts";
import { NOISE, SHAPES, VOCABULARY } from "./built-in/vocabulary.ts";
import { type Case, phrasesOf } from "./case.ts";
import { termFinder, termsIn } from "./terms.ts";
import { hasForeignTopic } from "./topic.ts";
import { featuresOf, SHORTEST_PART, splitCompounds, wordsOf } from "./words.ts";

const WEIGHTS = { origin: 12, error: 7, cause: 5, part: 2.5, hint: 1, wording: 1.5 };
/** Each further term of a category counts this much of the one before, so many hints do not outweigh a cause. */
const FADING = 0.6;

interface Cue {
  category?: Category;
  weight: number;
}

export interface Evidence {
  words: string[];
  scores: Record<Category, number>;
  /** It quotes an error text that only a fault produces. */
  quotesError: boolean;
  /** It begins by naming some other program or thing. */
  hasForeignTopic: boolean;
}

/** Builds the index. A category's evidence is its terms in the text, plus the wording that its cases share with it. */
export function evidenceReader(cases: readonly Case[]): (text: string) => Evidence {
  const terms = CATEGORIES.flatMap((category) =>
    (["origin", "cause", "part", "hint"] as const).flatMap((kind) =>
      termsIn(VOCABULARY[category][kind]).map((term): [string, Cue] => [term, { category, weight: WEIGHTS[kind] }]),
    ),
  );
  // The vocabulary comes last, so that it can say how little an error such as "fetch failed" proves.
  const findCues = termFinder<Cue>([
    ...cases.flatMap(({ category, errors }) =>
      errors.map((error) => [plainOf(error), { category, weight: WEIGHTS.error }] as const),
    ),
    ...terms,
    ...termsIn(NOISE).map((term) => [term, { weight: 0 }] as const),
  ]);
  const uses = usesOfFeatures(cases);
  const known = new Set([
    ...uses.keys(),
    ...wordsOf([...terms.map(([term]) => term), NOT_OURS.subject, NOT_OURS.homonym, ...Object.values(OURS)].join(" ")),
  ]);
  const termWords = new Set(
    wordsOf([...terms.map(([term]) => term), ...cases.flatMap(({ errors }) => errors), NOISE].join(" ")),
  );
  const causes = terms
    .filter(([term, { weight }]) => weight === WEIGHTS.cause && /^[a-zäöü]{5,}$/i.test(term))
    .flatMap(([term]) => wordsOf(term))
    .filter((stem) => stem.length >= SHORTEST_PART);
  const isKnown = (word: string): boolean => known.has(word);

  return (text) => {
    const words = splitCompounds(wordsOf(plainOf(text)), isKnown);
    // A compound that a case has taught us stays whole, and still names the cause that it ends in: Firmenproxy.
    const cues = findCues(
      words.flatMap((word) => (termWords.has(word) ? word : (causes.find((cause) => word.endsWith(cause)) ?? word))),
    ).sort((a, b) => b.weight - a.weight);
    const shared = [...featuresOf(words)].map((feature) => uses.get(feature) ?? []);
    const scores = Object.fromEntries(
      CATEGORIES.map((category) => [category, scoreOfCues(category, cues) + scoreOfWording(category, shared)]),
    );
    return {
      words,
      scores: scores as Evidence["scores"],
      quotesError: cues.some(({ weight }) => weight >= WEIGHTS.error),
      hasForeignTopic: hasForeignTopic(text, (word) => splitCompounds([word], isKnown).some(isKnown)),
    };
  };
}

function plainOf(text: string): string {
  return SHAPES.reduce((plain, [shape, meaning]) => plain.replace(shape, meaning), text);
}

/** The cues come heaviest first. */
function scoreOfCues(category: Category, cues: readonly Cue[]): number {
  return sum(cues.filter((cue) => cue.category === category).map(({ weight }, rank) => weight * FADING ** rank));
}

/** A feature speaks for a category as far as its uses are that category's. The root keeps a long text in bounds. */
function scoreOfWording(category: Category, uses: readonly Category[][]): number {
  const shares = uses.map((users) => users.filter((user) => user === category).length / (users.length + 1));
  return WEIGHTS.wording * Math.hypot(...shares);
}

/** For each word and pair of words, the category of every phrase that has it. */
function usesOfFeatures(cases: readonly Case[]): Map<string, Category[]> {
  const uses = new Map<string, Category[]>();
  for (const one of cases) {
    for (const feature of phrasesOf(one).flatMap((phrase) => [...featuresOf(wordsOf(phrase))])) {
      const users = uses.get(feature) ?? [];
      users.push(one.category);
      uses.set(feature, users);
    }
  }
  return uses;
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
