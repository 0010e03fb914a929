import { DAY_SECONDS } from "./calendar.ts";
import { negated, order, shifted } from "./decimal.ts";
import type { DateMention, Mention, NumberMention, Scan, TimeMention } from "./mention.ts";
import { THROUGH } from "./patterns.ts";
import { zoneAfter, zoneBefore } from "./scan-zone.ts";

const RANGE = new RegExp(`^(?:${THROUGH}| and | or |或者?)$`, "i");
const BESIDE = /^[ ,，()|@T的-]{0,4}(?:(?:at|on|from|between|by|the) |从|[\u4e00-\u9fff]{2,4}时间 ?)?$/i;
const LONGEST_GAP = 12;

/** Lets a mention and the one before it share what only one of them states. */
export function joinNeighbours(scan: Scan, mentions: Mention[], next: Mention): void {
  const last = mentions.at(-1);
  if (!last || next.start - last.end > LONGEST_GAP) return;
  if (last.kind !== next.kind && (last.kind === "number" || next.kind === "number")) return;
  // No range and no date with its time goes on in the next line.
  if (scan.text[next.start - 1] === "\n") return;
  const gap = scan.text.slice(last.end, next.start);
  if (last.kind === "date" && next.kind === "time" && BESIDE.test(gap)) {
    next.date = last;
    next.zones ??= zoneBefore(scan, last.start);
  } else if (last.kind === "time" && next.kind === "date" && !last.date && BESIDE.test(gap)) {
    const first = mentions.at(-2);
    const isRange = first?.kind === "time" && !first.date && RANGE.test(scan.text.slice(first.end, last.start));
    for (const time of isRange ? [first, last] : [last]) {
      time.date = next;
      time.zones ??= zoneAfter(scan, next.end)?.zones;
    }
  } else if (RANGE.test(gap)) {
    if (last.kind === "number" && next.kind === "number") joinNumbers(last, next);
    if (last.kind === "date" && next.kind === "date") joinDates(last, next);
    if (last.kind === "time" && next.kind === "time") joinTimes(last, next);
  }
}

function joinNumbers(from: NumberMention, to: NumberMention): void {
  const [low = "0", high = "0"] = [from.readings[0], to.readings[0]];
  if (to.scale > 1 && from.scale === 0 && order(shifted(low, to.scale), high) < 0) {
    from.otherwise = [{ ...from }];
    from.readings = from.readings.map((value) => shifted(value, to.scale));
    from.incidental = to.incidental;
  }
}

function joinDates(from: DateMention, to: DateMention): void {
  const [first, second] = [from.readings[0], to.readings[0]];
  if (!first?.month || !second?.month || from.readings.length + to.readings.length > 2) return;
  const turn = second.month < first.month ? 1 : 0;
  if (first.year !== undefined) second.year ??= first.year + turn;
  else if (second.year !== undefined) first.year = second.year - turn;
}

function joinTimes(from: TimeMention, to: TimeMention): void {
  from.zones ??= to.zones;
  to.zones ??= from.zones;
  to.date = from.date;
  const halves = ({ open, readings }: TimeMention): number[] =>
    open ? readings.slice(0, 1).flatMap((second) => [second, (second + DAY_SECONDS / 2) % DAY_SECONDS]) : readings;
  const span = (start: number, end: number): number => (end - start + 2 * DAY_SECONDS) % DAY_SECONDS || DAY_SECONDS;
  // The shortest span is meant: 2-4 PM begins at 14:00, and 11-1 PM at 11:00.
  const [end] = to.readings;
  if (from.open && !to.open && end !== undefined) {
    from.readings = halves(from)
      .sort((a, b) => span(a, end) - span(b, end))
      .slice(0, 1);
    from.open = false;
  }
  if (from.readings.length === 0 || end === undefined) return;
  const ends = halves(to);
  to.readings = [
    ...new Set(
      from.readings.map(
        (start) => start + Math.min(...ends.map((each) => span(start % DAY_SECONDS, each) % DAY_SECONDS)),
      ),
    ),
  ];
  to.open = from.open;
}

/** In accounts, (1,200) is negative. In prose it is only in brackets. */
export function bracketed(text: string, number: NumberMention): void {
  if (text[number.end] !== ")" || number.otherwise) return;
  if (text[number.start - 1] === "(") number.otherwise = [{ ...number, readings: number.readings.map(negated) }];
}
