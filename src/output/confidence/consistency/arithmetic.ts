import { CORRECTING, type Contradiction, type ReadSubject, sentenceAround } from "./contradiction.ts";

const NUMBER = String.raw`[$€£¥￥]?(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,10})?(?: ?[%元])?`;
const SIGN = "[-+−–×*x/÷＋－]";
const EQUATION = new RegExp(
  String.raw`(${NUMBER}(?: ?${SIGN} ?${NUMBER}){1,50}) ?[=＝] ?(?:\*\*)?([-−]?${NUMBER})(?![\d]|[.,:/]\d)`,
  "g",
);
const TOKEN = new RegExp(`${NUMBER}|${SIGN}`, "g");
/** The match is then only a part of a longer expression, or of a word. A dash that begins a line is a bullet. */
const GOES_ON_BEFORE = /(?:[\w^√.,)）]|\d[:：]|\d |[+×/÷＋^=(]\s*[-−]|[+×/÷＋^−]\s*|[^\s*]\s*[-*x]\s+|[-–]|\bof )$/;
const GOES_ON_AFTER =
  /^(?:\s*[-+−×*x/÷＋^]\s*[\d($¥]|[a-z万亿千百…]|\.\.|\s*(?:k|m|bn|thousand|million|billion|r|remainder|\d+\/\d)\b|\s*[万亿余])/i;
/** `2 × 30 = 1 hour` converts as it goes. */
const UNIT_AFTER =
  /^ ?(?:(?:[kmgt]i?[bpg]|km|hours?|minutes?|days?|weeks?|months?|years?|dozen)\b|小时|分钟|公[里斤]|[天周年吨])/i;
const OTHER_ARITHMETIC = /\b(?:mod|modulo|binary|hex|octal|base)\b|进制|取模/i;

/** Such as `120 + 80 = 210`. A result may be rounded, or cut, at the last place that it shows. */
export function wrongEquations({ prose, notation }: ReadSubject): Contradiction[] {
  const swapped = (mark: string): string => (mark === "," ? "." : ",");
  const text = notation.decimalMark === "," ? prose.replace(/(?<=\d)[.,](?=\d)/g, swapped) : prose;
  return [...text.matchAll(EQUATION)].flatMap(({ 0: whole, 1: left = "", 2: right = "", index }) => {
    const end = index + whole.length;
    const before =
      text
        .slice(Math.max(0, index - 12), index)
        .split("\n")
        .at(-1) ?? "";
    if (GOES_ON_BEFORE.test(before) || GOES_ON_AFTER.test(text.slice(end, end + 12).split("\n")[0] ?? "")) return [];
    const sentence = sentenceAround(text, index, end);
    // `1-5 = 10` may be a range, a date or a score, and `100 + 10%` has two meanings.
    if (/\d[-–]\d|^\d+\/\d+\/|^\d+\/\d+$/.test(left) || (/[-+−–＋－]/.test(left) && isMixed(left))) return [];
    if (UNIT_AFTER.test(text.slice(end, end + 12))) return [];
    if (CORRECTING.test(sentence) || OTHER_ARITHMETIC.test(sentence)) return [];
    const result = evaluate(left);
    const stated = numberOf(right.replace("%", ""));
    const lastPlace = 10 ** -(/\.(\d+)/.exec(right)?.[1]?.length ?? 0);
    const readings = right.endsWith("%") ? [result * 100, result] : [result];
    if (!Number.isFinite(result) || readings.some((one) => Math.abs(one - stated) < lastPlace * 0.999)) return [];
    const [written, value] = [prose.slice(index, end), Number(readings[0]?.toPrecision(12))];
    return { isCertain: true, en: `${written} is wrong: it makes ${value}`, zh: `${written} 有误：结果应为 ${value}` };
  });
}

function isMixed(expression: string): boolean {
  const terms = expression.split(/[-+−–＋－]/).filter((term) => !/[×*x/÷]/.test(term));
  return terms.some((term) => term.includes("%")) && expression.split(/[-+−–＋－]/).some((term) => !term.includes("%"));
}

function evaluate(expression: string): number {
  const [first = "", ...rest] = expression.match(TOKEN) ?? [];
  let [total, term] = [0, numberOf(first)];
  for (let index = 0; index < rest.length; index += 2) {
    const [sign = "", value] = [rest[index], numberOf(rest[index + 1] ?? "")];
    if ("×*x".includes(sign)) term *= value;
    else if ("/÷".includes(sign)) term /= value;
    else [total, term] = [total + term, "+＋".includes(sign) ? value : -value];
  }
  return total + term;
}

function numberOf(written: string): number {
  return Number(written.replace("−", "-").replace(/[^\d.-]/g, "")) / (written.endsWith("%") ? 100 : 1);
}
