import { NEUTRAL, NOT_OURS, OURS, TROUBLE } from "./built-in/scope.ts";
import type { Evidence } from "./evidence.ts";
import { termFinder, termsIn } from "./terms.ts";

const LISTS = { ...NOT_OURS, ...OURS, trouble: TROUBLE, neutral: NEUTRAL };
const findSigns = termFinder(
  Object.entries(LISTS).flatMap(([sign, list]) =>
    termsIn(list).map((term) => [term, sign as keyof typeof LISTS] as const),
  ),
);

/** The score that a category has to beat for the text to be a fault of OpenClaw's. */
export function doubtOf({ words, quotesError, hasForeignTopic }: Evidence): number {
  const signs = new Set(findSigns(words));
  const complains = quotesError || signs.has("trouble");
  if (signs.has("wish") && !quotesError) return Infinity;
  if (signs.has("question") && !complains) return Infinity;
  const isOfAnother =
    signs.has("subject") || signs.has("homonym") || signs.has("person") || (hasForeignTopic && !quotesError);
  if (isOfAnother && !signs.has("name")) return signs.has("neighbour") ? 3.5 : 10;
  if (signs.has("courtesy") && !complains) return 4.5;
  if (signs.has("name") || signs.has("neighbour")) return 1;
  return complains ? 1.7 : 2.2;
}
