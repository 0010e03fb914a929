import type { Words } from "../../../journal/causes.ts";
import { mentionsIn } from "../../values/mentions.ts";
import { wrongEquations } from "./arithmetic.ts";
import { wrongCapitals } from "./capitals.ts";
import type { Contradiction, ReadSubject, Subject } from "./contradiction.ts";
import { reversedRanges, wrongWeekdays } from "./dates.ts";
import { conflictingFields } from "./fields.ts";
import { restatements } from "./restatements.ts";
import { wrongTotals } from "./totals.ts";

const FINDERS: ((subject: ReadSubject) => Contradiction[])[] = [
  conflictingFields,
  restatements,
  wrongWeekdays,
  reversedRanges,
  wrongTotals,
  wrongCapitals,
  wrongEquations,
];

/** With the default weights and thresholds, a certain one always costs a cross-check, however similar the output. */
const AFTER_CERTAIN = 0.4;
const AFTER_LIKELY = 0.75;
const DATA = /^(?:json|markdown|md|text|txt|yaml)?\s*$/i;

/** 1 for a text in which nothing contradicts anything else. */
export function consistencyOf(subject: Subject): { consistency: number; contradictions: Words[] } {
  const prose = withoutCode(subject.text);
  const read = { ...subject, prose, mentions: mentionsIn(prose, subject.notation, subject.now) };
  const found = [...new Map(FINDERS.flatMap((find) => find(read)).map((one) => [one.en, one])).values()];
  return {
    consistency: found.reduce((left, { isCertain }) => left * (isCertain ? AFTER_CERTAIN : AFTER_LIKELY), 1),
    contradictions: found.map(({ en, zh }) => ({ en, zh })),
  };
}

function withoutCode(text: string): string {
  let fence: "data" | "code" | undefined;
  const lines = text.split(/\r?\n/).map((line) => {
    const opening = /^\s{0,8}(?:`{3,}|~{3,})([^`]*)$/.exec(line);
    if (opening) fence = fence ? undefined : DATA.test(opening[1] ?? "") ? "data" : "code";
    return opening || fence === "code" ? "" : line;
  });
  return lines.join("\n");
}
