import { compareValues } from "../../values/compare.ts";
import type { Contradiction, ReadSubject } from "./contradiction.ts";

const REACH = 60;
/** A subject that begins its sentence, so that no "in March" or "with tax" qualifies it, and then its verb. */
const CLAIM =
  /(?:^|[.!?] |[\n。；])(?:(?:however|also|actually|so|in summary|overall), )?(the [a-z ]{3,30}? (?:is|was|starts|ends|will be)(?: at| on)?(?= $)|\p{Script=Han}{2,10}(?:是|为|定于|定在)) ?$/iu;
const ENDS_SENTENCE = /^ ?(?:[\n。；]|[.!](?: |\n|$)|$)/;

/** Such as "The total is $500. The total is $700." */
export function restatements({ prose, mentions, notation, now }: ReadSubject): Contradiction[] {
  const claims = mentions.flatMap((mention) => {
    const { start, end } = mention;
    if (!ENDS_SENTENCE.test(prose.slice(end, end + 3))) return [];
    const claim = CLAIM.exec((start > REACH ? "…" : "") + prose.slice(Math.max(0, start - REACH), start))?.[1];
    return claim ? { claim: claim.toLowerCase(), ...mention } : [];
  });
  return [...Map.groupBy(claims, ({ claim }) => claim)].flatMap(([claim, [first, second, third]]) => {
    if (!first || !second || third || first.kind !== second.kind) return [];
    // A new paragraph may have a new subject.
    if (prose.slice(first.end, second.start).includes("\n\n")) return [];
    if (compareValues(first.text, second.text, notation, now) !== "different") return [];
    return {
      isCertain: false,
      en: `it says that ${claim} ${first.text}, and also ${second.text}`,
      zh: `“${claim}”前后不一：${first.text} 与 ${second.text}`,
    };
  });
}
