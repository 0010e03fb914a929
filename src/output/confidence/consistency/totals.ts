import { type Decimal, negated, sum } from "../../values/decimal.ts";
import { readNumber } from "../../values/number.ts";
import type { Contradiction, ReadSubject } from "./contradiction.ts";
import { type Entry, type Tally, talliesIn } from "./tallies.ts";

const TOTAL =
  /^(?:(?:grand |sub-? ?)?total(?: (?:amount|cost|due|price|expenses?|spend|budget|hours|revenue|sales))?|sum|合计|总计|共计|小计|(?:总|合计)(?:金?额|价|费用|预算)|(?:费用|金额)合计)(?: ?[(（][^)）]*[)）])?$/i;
const DEDUCTION =
  /^(?:costs?|expenses?|成本|支出)$|discount|less\b|refund|credit|deposit|rebate|coupon|paid|折扣|优惠|减|退|抵|已付/i;
/** Figures that are not parts of a total, or that overlap. */
const NO_PART =
  /\b(?:id|no|number|invoice|order|year|unit|each|per|rate|avg|average|mean|median|min|max|margin|growth|change|ratio|share|rank|of which|including|balance|cumulative|unique|profit|target|limit)\b|单价|率|均|编号|序号|单号|年份|其中|同比|环比|余额|累计|利润|最[高低大小]|上限/i;
/** Columns whose last row is a mean, or counts each person once. */
const NO_SUM = /score|rating|customers|users|visitors|members|headcount|评分|得分|用户|客户/i;
const FACTOR = /\b(?:qty|quantity|price|count|items|nights|days|guests|people)\b|数量|人数|天数|价格/i;
const ROUNDED = /%|[约~≈万亿]|\d\s?(?:k|m|bn|million|billion)\b/i;
const ROUNDING_NOTE = /\bround(?:ed|ing)\b|四舍五入|尾差/i;
/** A larger gap is not rounding. */
const MOST_ROUNDING = 0.02;
const MOST_TOTALS = 50;

interface Figure extends Entry {
  value: Decimal;
  isTotal: boolean;
}

export function wrongTotals(subject: ReadSubject): Contradiction[] {
  const isRounded = ROUNDING_NOTE.test(subject.prose);
  return talliesIn(subject.prose, (label) => TOTAL.test(label)).flatMap((tally) => {
    const figures = figuresOf(tally, subject) ?? [];
    const totals = figures.flatMap(({ isTotal }, index) => (isTotal ? index : [])).slice(0, MOST_TOTALS);
    return totals.flatMap((index) => {
      const [total, above] = [figures[index] as Figure, figures.slice(0, index)];
      const sums = sumsOf(above);
      const mayRound = isRounded || ROUNDED.test(total.written);
      const slack = mayRound ? Math.abs(Number(total.value)) * MOST_ROUNDING : 0;
      const isClose = (one: Decimal): boolean =>
        one === total.value || Math.abs(Number(one) - Number(total.value)) < Math.max(slack, 1e-6);
      if (above.filter(({ isTotal }) => !isTotal).length < 2 || sums.some(isClose)) return [];
      return {
        isCertain: tally.isTable,
        en: `${total.label} is ${total.written}, but its parts add up to ${sums[0]}`,
        zh: `${total.label}为 ${total.written}，但各项之和为 ${sums[0]}`,
      };
    });
  });
}

/** Nothing unless every entry is one figure, of a kind that adds up. */
function figuresOf({ heading, entries, isTable }: Tally, { notation }: ReadSubject): Figure[] | undefined {
  if (NO_PART.test(heading) || NO_SUM.test(heading)) return undefined;
  const figures: Figure[] = [];
  const units = new Set<string>();
  for (const entry of entries) {
    const [value, other] = readNumber(entry.written, notation);
    if (
      value === undefined ||
      other !== undefined ||
      NO_PART.test(entry.label) ||
      FACTOR.test(entry.label.replace(/^total price/i, ""))
    )
      return undefined;
    units.add(entry.written.replace(/[\d\s.,()+−~约-]|s$/g, ""));
    figures.push({ ...entry, value, isTotal: TOTAL.test(entry.label) });
  }
  // A table often names its unit only once.
  if (isTable) units.delete("");
  const areRates = units.has("%") && Number(figures.at(-1)?.value) !== 100;
  return units.size > 1 || areRates ? undefined : figures;
}

/** Each way in which a writer may have added up: all the parts, those since the last subtotal, or on from a subtotal. */
function sumsOf(figures: Figure[]): Decimal[] {
  const last = figures.findLastIndex(({ isTotal }) => isTotal);
  const ways = [figures.filter(({ isTotal }) => !isTotal), figures.slice(last + 1), figures.slice(Math.max(last, 0))];
  const signed = ({ label, value }: Figure): Decimal =>
    DEDUCTION.test(label) && value[0] !== "-" ? negated(value) : value;
  return ways.flatMap((parts) =>
    [parts.map(signed), parts.map(({ value }) => value)].map((values) => values.reduce(sum, "0")),
  );
}
