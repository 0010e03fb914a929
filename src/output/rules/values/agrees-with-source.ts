import { z } from "zod";
import type { Words } from "../../../journal/causes.ts";
import { parseJson } from "../../../protocols/json.ts";
import { clockText, dateText, dayOf } from "../../values/calendar.ts";
import { decimal } from "../../values/decimal.ts";
import type { Mention } from "../../values/mention.ts";
import { mentionsIn } from "../../values/mentions.ts";
import { numberMention } from "../../values/scan-number.ts";
import { isFall, type StatedValues, statedValues, withSignTurned } from "../../values/stated-values.ts";
import { about, ambiguity, joinedClauses, quoted } from "../../values/wording.ts";
import type { Objection, PlainRule, Scene } from "../rule.ts";
import { oneOrMore } from "../text/options.ts";

const KINDS = ["number", "date", "time"] as const;
const MOST_NAMED = 8;
const MOST_NEAREST = 3;
/** Each hint reads all of the source's values. Past this many for one output, a miss is named without one. */
const MOST_READ_FOR_HINTS = 1_000_000;

const kind = z.preprocess((name) => (typeof name === "string" ? name.replace(/s$/, "") : name), z.enum(KINDS));

export const agreesWithSource = z
  .strictObject({
    type: z.literal("agrees_with_source"),
    kinds: oneOrMore(kind).optional(),
  })
  .transform(
    ({ type, kinds = KINDS }): PlainRule => ({
      type,
      needsSource: true,
      check: (value, scene) => check(value, new Set(kinds), scene),
    }),
  );

interface Source {
  text: string;
  mentions: Mention[];
  values: StatedValues;
  readForHints: number;
  /** Built on the first miss. */
  falls?: StatedValues;
  faulty?: Set<string>;
}

/** All the rules on one output share a source, which is let go once they have run. */
let lastRead: { key: string; source: Source } | undefined;

function sourceOf({ source: text = "", notation, now }: Scene): Source {
  const key = `${now} ${notation.timeZone} ${notation.dateOrder} ${notation.decimalMark}`;
  if (lastRead?.key === key && lastRead.source.text === text) return lastRead.source;
  if (!lastRead) {
    queueMicrotask(() => {
      lastRead = undefined;
    });
  }
  const mentions = mentionsIn(text, notation, now);
  lastRead = { key, source: { text, mentions, values: statedValues(mentions, notation, now), readForHints: 0 } };
  return lastRead.source;
}

/** The strings and numbers in a value. Read as text, JSON's [1,200] would be one number. */
function* leavesOf(value: unknown): Generator<string | number> {
  const pending = [typeof value === "string" && /^\s{0,99}[[{]/.test(value) ? (parseJson(value) ?? value) : value];
  for (const each of pending) {
    if (typeof each === "string" || (typeof each === "number" && Number.isFinite(each))) yield each;
    else if (typeof each === "object" && each !== null) for (const inner of Object.values(each)) pending.push(inner);
  }
}

function check(value: unknown, kinds: Set<string>, scene: Scene): Objection {
  let source: Source | undefined;
  const objections = new Map<string, Words>();
  for (const leaf of new Set(leavesOf(value))) {
    const text = String(leaf);
    const mentions =
      typeof leaf === "number"
        ? [{ ...numberMention(0, text.length, [decimal(leaf)]), text }]
        : mentionsIn(text, scene.notation, scene.now);
    for (let at = 0; at < mentions.length; at++) {
      const mention = mentions[at] as Mention;
      if (!kinds.has(mention.kind) || (mention.incidental && mention.text !== text)) continue;
      // A long source is not read for an output that states no value.
      source ??= sourceOf(scene);
      if (objections.has(mention.text) || isBorneOut(mentions, at, text, source, scene)) continue;
      objections.set(mention.text, objectionTo(mention, source));
      if (objections.size === MOST_NAMED) return joinedClauses([...objections.values()]);
    }
  }
  return objections.size > 0 ? joinedClauses([...objections.values()]) : undefined;
}

function isBorneOut(mentions: Mention[], at: number, text: string, source: Source, { notation, now }: Scene): boolean {
  const mention = mentions[at] as Mention;
  const isStated = (each: Mention): boolean => source.values.supportFor(each) === "all";
  const isFaulty = mention.kind !== "number" && mention.fault !== undefined;
  if ((!isFaulty && isStated(mention)) || mention.otherwise?.every(isStated)) return true;

  if (isFaulty) {
    // The source's own mistake, copied, agrees with it.
    source.faulty ??= new Set(source.mentions.flatMap((each) => ("fault" in each && each.fault ? each.text : [])));
    return source.faulty.has(mention.text);
  }
  if (mention.kind === "date") {
    const beside = [mentions[at - 1], mentions[at + 1]];
    return beside.some((time) => time?.kind === "time" && time.date === mention && source.values.hasInstant(time));
  }
  if (mention.kind === "time" || !isStated(withSignTurned(mention))) return false;
  if (mention.readings[0]?.[0] !== "-") return isFall(text, mention);
  source.falls ??= statedValues(
    source.mentions.filter((each) => each.kind === "number" && isFall(source.text, each)),
    notation,
    now,
  );
  return source.falls.supportFor(withSignTurned(mention)) === "all";
}

function objectionTo(mention: Mention, source: Source): Words {
  if (mention.kind !== "number" && mention.fault) return about(mention.text, mention.fault);
  const wrong =
    source.values.supportFor(mention) === "some"
      ? ambiguity(readingTexts(mention))
      : { en: "is not in the source", zh: "在原文中找不到" };
  if (source.readForHints >= MOST_READ_FOR_HINTS) return about(mention.text, wrong);
  source.readForHints += source.mentions.length;
  const nearest = nearestTo(mention, source.mentions).map(quoted);
  const hint: Words =
    nearest.length > 0
      ? { en: `nearest there: ${nearest.join(", ")}`, zh: `原文中最接近的是 ${nearest.join("、")}` }
      : {
          en: `it has no ${mention.kind}`,
          zh: `原文没有${{ number: "数字", date: "日期", time: "时间" }[mention.kind]}`,
        };
  return about(mention.text, { en: `${wrong.en} (${hint.en})`, zh: `${wrong.zh}（${hint.zh}）` });
}

function readingTexts(mention: Mention): string[] {
  if (mention.kind === "number") return mention.readings;
  return mention.kind === "date" ? mention.readings.map(dateText) : mention.readings.map(clockText);
}

function nearestTo(mention: Mention, stated: Mention[]): string[] {
  const nearest: { text: string; away: number }[] = [];
  const distanceTo = distanceFrom(mention);
  for (const other of stated) {
    if (other.kind !== mention.kind || other.incidental) continue;
    const away = distanceTo(other);
    if (away >= (nearest[MOST_NEAREST - 1]?.away ?? Number.NaN) || nearest.some(({ text }) => text === other.text))
      continue;
    nearest.push({ text: other.text, away });
    nearest.sort((a, b) => a.away - b.away).splice(MOST_NEAREST);
  }
  return nearest.map(({ text }) => text);
}

const FAR = 1e9;

function distanceFrom(mention: Mention): (other: Mention) => number {
  if (mention.kind !== "number") return (other) => distance(mention, other);
  const [value = "0"] = mention.readings;
  const x = Number(value);
  // The same digits with a slipped point are the likeliest to be meant.
  const digits = value
    .replace(/^[-0.]+/, "")
    .replace(".", "")
    .replace(/0+$/, "");
  const isSlipped = new RegExp(`^[-0.]*${[...digits].join("\\.?")}0*$`);
  return (other) => {
    const written = String(other.readings[0] ?? "0");
    if (isSlipped.test(written)) return 0;
    const y = Number(written);
    return Math.abs(x - y) / (Math.abs(x) + Math.abs(y));
  };
}

function distance(a: Mention, b: Mention): number {
  if (a.kind === "time" && b.kind === "time") return Math.abs((a.readings[0] ?? FAR) - (b.readings[0] ?? FAR));
  const [x, y] = [a, b].map((each) => (each.kind === "date" ? each.readings[0] : undefined));
  if (!x || !y) return FAR;
  const year = x.year ?? y.year ?? 2000;
  return Math.abs(dayOf(year, x.month ?? 1, x.day ?? 1) - dayOf(y.year ?? year, y.month ?? 1, y.day ?? 1));
}
