import { isAt, matchAt } from "../../system/match-at.ts";
import { DAY_SECONDS } from "./calendar.ts";
import { CLASSIFIERS, smallNumber } from "./chinese-numerals.ts";
import { decimal } from "./decimal.ts";
import { HOUR_WORD, MINUTE_WORD, smallWords } from "./english-numerals.ts";
import type { Scan, TimeMention } from "./mention.ts";
import { anyOf, byWord, sticky, THROUGH } from "./patterns.ts";
import { numberMention, piecesOf } from "./scan-number.ts";
import { zoneAfter, zoneBefore } from "./scan-zone.ts";

/** From the hour on a 12-hour clock to the hours since midnight. */
const PERIODS = byWord<(hour: number) => number>([
  ["am,凌晨", (hour) => hour % 12],
  ["morning,上午,早上,早晨,清晨,早,晨", (hour) => hour],
  ["noon,中午", (hour) => (hour < 6 ? hour + 12 : hour)],
  ["pm,afternoon,下午,午后,傍晚", (hour) => (hour % 12) + 12],
  [
    "evening,night,tonight,midnight,晚上,晚间,晚,夜里,夜间,深夜,半夜,午夜,夜",
    (hour) => (hour % 12) + (hour % 12 < 5 ? 24 : 12),
  ],
]);
const PERIOD_BEFORE = new RegExp(
  `(?<=(${anyOf([...PERIODS.keys()].filter((word) => word > "z"))}) ?|\\b(morning|afternoon|evening|(?:to)?night),? at )`,
  "iy",
);
const HALF =
  "(?<half>[ap]\\.m\\b\\.?|[ap]m\\b|noon\\b|midnight\\b|(?:in the|this) (?:morning|afternoon|evening)|at night|tonight)";

const COUNT = "(?:\\d\\d?|[零〇一二两三四五六七八九十]{1,3})";
const FORMS_IN_DIGITS = [
  `(?<h>\\d\\d?):(?<m>\\d\\d)(?::(?<s>\\d\\d)(?:\\.\\d{1,9})?)?(?!\\d|:\\d)(?: ?${HALF})?`,
  `(?<h>\\d\\d?)(?:\\.(?<m>\\d\\d))?(?: o'clock)? ?${HALF}`,
  "(?<h>\\d\\d?) o'clock",
  "(?<h>[01]?\\d|2[0-3])h(?<m>[0-5]\\d)\\b",
  "(?<=\\dT)(?<h>\\d\\d)(?<m>\\d\\d)(?<s>\\d\\d)?",
  `(?<h>\\d\\d?)(?<leads>)(?=(?:${THROUGH}| and | or )\\d\\d?(?:(?:[:.]\\d\\d)? ?[ap]\\.?m\\b|:\\d\\d|[点时]))`,
];
const CHINESE_FORMS = [
  `(?<h>${COUNT}) ?(?<word>[点时])(?!点|[间期候区代]|[零一二三四五六七八九]{1,9}[万亿元米倍%${CLASSIFIERS}])(?:(?<part>半|[一三]刻|钟|整)| ?(?<m>\\d\\d?(?= ?分)|(?<! )\\d\\d|零[一-鿿](?<=[一二三四五六七八九])|[二三四五]?十[一二三四五六七八九]?|[一二三四五六七八九](?=分))(?: ?(?<unit>分)(?:(?<s>${COUNT})秒)?)?|(?![零一二三四五六七八九](?![起定同般])))`,
  `(?<h>[一二两三四五六七八九十]{1,2})(?<leads>)(?=[到至]${COUNT}点)`,
];
const FORMS_IN_WORDS = [
  `(?<m>half|quarter|${MINUTE_WORD}) (?<way>past|to(?<=quarter to)) (?<h>${HOUR_WORD}|\\d\\d?)\\b(?: ?${HALF})?`,
  `(?<h>${HOUR_WORD})(?:[- ](?<m>${MINUTE_WORD}))?(?: o'clock)? ${HALF}`,
  `(?<h>${HOUR_WORD}) o'clock`,
  "(?<named>noon|midday|midnight)\\b",
];
const FORMS = {
  digit: [...FORMS_IN_DIGITS, ...CHINESE_FORMS].map(sticky),
  chinese: [...CHINESE_FORMS, "(?<named>正午|中午|午夜)(?! ?[\\d一二两十])"].map(sticky),
  word: FORMS_IN_WORDS.map(sticky),
};
const MAY_BE_TIME =
  /\d\d?(?::\d|\.\d\d ?[ap]|[-~h]| ?[点时到至]| ?[ap]\.?m| (?:[-~]|o'|noon|mid|in the|this|at n|to|th|un|till|and|or))|(?<=T)/iy;
const AT_HOUR = /(?<=\bat )(?<h>\d\d?)(?![\d%]|[.,:]\d)/iy;

const PARTS = byWord([
  ["半,half", 30],
  ["一刻,quarter", 15],
  ["三刻", 45],
]);
/** 点 also counts the points of an argument. */
const POINTS =
  /(?<=以下|如下|下面|上述|以上|[这那有第几共差好快慢多少])|.{1,2}点(?:建议|意见|要求|原因|理由|注意|说明|内容|问题|看法|儿)|一[点时]/y;

export type Script = keyof typeof FORMS;

export function timeAt(scan: Scan, at: number, script: Script): TimeMention | undefined {
  if (script === "digit" && !isAt(MAY_BE_TIME, scan.text, at)) return undefined;
  for (const form of FORMS[script]) {
    const found = matchAt(form, scan.text, at);
    if (found) return timeOf(scan, found);
  }
  return undefined;
}

/** "at 3" is more often a number, so it is only a second reading. */
export function bareHourAt(scan: Scan, at: number): TimeMention | undefined {
  const found = matchAt(AT_HOUR, scan.text, at);
  const time = found ? timeOf(scan, found) : undefined;
  return time?.fault ? undefined : time;
}

function countOf(written: string): number {
  return PARTS.get(written.toLowerCase()) ?? (/^[a-z]/i.test(written) ? smallWords(written) : smallNumber(written));
}

function timeOf(scan: Scan, found: RegExpExecArray): TimeMention | undefined {
  const { text } = scan;
  const { h = "12", m, s, half, named, way, part, word, unit, leads } = found.groups ?? {};
  const [at, end] = [found.index, found.index + found[0].length];
  const [hour, minute, second] = [countOf(h), m ? countOf(m) : (PARTS.get(part ?? "") ?? 0), s ? countOf(s) : 0];

  const before = half || named ? null : matchAt(PERIOD_BEFORE, text, at);
  const periodBefore = before?.[1] ?? before?.[2];
  const periodWord = (half ?? periodBefore ?? named)?.toLowerCase().replace(/\.|.* /g, "");
  const period = PERIODS.get(periodWord ?? "");
  const isBare = word !== undefined && !period && !part && !m;
  if (isBare && (hour > 24 || isAt(POINTS, text, at))) return undefined;

  const open = !period && !named && hour >= 1 && hour <= 12 && h[0] !== "0" && text[at - 1] !== "T";
  // Nobody writes 9:00 for the evening, but 2:30 is seldom at night.
  const mayBeLate = open && hour < (found[0].includes(":") ? 8 : 12) && !s;
  const hours = mayBeLate ? [hour, hour + 12] : [period && hour <= 12 && (hour > 0 || !half) ? period(hour) : hour];
  const past = (way?.toLowerCase() === "to" ? -minute : minute) * 60 + second;
  const start = periodBefore ? Math.max(scan.floor, text.lastIndexOf(periodBefore, at)) : at;
  const time: TimeMention = {
    kind: "time",
    start,
    end,
    text: "",
    readings: hours.map((each) => each * 3600 + past + (each === 0 && past < 0 ? DAY_SECONDS : 0)),
    open,
    incidental: named === "中午",
    otherwise: undefined,
    zones: undefined,
    date: undefined,
    fault: undefined,
  };

  const isContrary = hour > 12 && (periodWord === "am" || periodWord === "上午");
  if (!(hour * 3600 + past <= DAY_SECONDS) || minute > 59 || second > 59 || isContrary) {
    time.readings = [];
    time.fault = { en: "is not a time that exists", zh: "不是有效的时间" };
  }
  if (isBare || (leads !== undefined && !period)) time.otherwise = [numberMention(at, end, [decimal(hour)])];
  else if (word === "点" && m && !unit && !period && h.charCodeAt(0) > 127 && m[0] === "零") {
    time.otherwise = [numberMention(at, end, [decimal(`${hour}.0${minute}`)])];
  } else if (time.fault && !period) time.otherwise = piecesOf(text, at, end);

  const zone = zoneAfter(scan, end);
  time.end = zone?.end ?? end;
  time.zones = zone?.zones ?? (start > scan.floor + 2 ? zoneBefore(scan, start) : undefined);
  if (time.zones?.length === 0) time.fault = { en: "names an unknown time zone", zh: "中的时区无法识别" };
  return time;
}
