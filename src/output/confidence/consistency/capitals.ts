import type { Mention } from "../../values/mention.ts";
import type { Contradiction, ReadSubject } from "./contradiction.ts";

const CAPITAL = /[壹贰叁肆伍陆柒捌玖拾佰仟].*[元圆角分]/;
/** All that may stand between two spellings of one amount. */
const BETWEEN = /^(?:[\s()（）:：,，;；*|"'-]|大写|小写|人民币|金额|合计|整|正|即|为|RMB|CNY){0,30}$/;

/** Such as `¥12,000（大写：壹万贰仟伍佰元整）`. */
export function wrongCapitals({ prose, mentions }: ReadSubject): Contradiction[] {
  const isBeside = (a: Mention, b: Mention): boolean =>
    BETWEEN.test(prose.slice(Math.min(a.end, b.end), Math.max(a.start, b.start)));
  return mentions.flatMap((capital, index) => {
    if (capital.kind !== "number" || !CAPITAL.test(capital.text)) return [];
    const digits = [mentions[index - 1], mentions[index + 1]]
      .filter((other) => other?.kind === "number")
      .filter((other) => /\d/.test(other.text) && isBeside(capital, other) && isAmount(prose, other));
    const [other] = digits;
    if (!other || digits.some(({ readings }) => readings.some((value) => capital.readings.includes(value)))) return [];
    return {
      isCertain: true,
      en: `${capital.text} is not the same amount as ${other.text}`,
      zh: `大写金额 ${capital.text} 与 ${other.text} 不符`,
    };
  });
}

/** Unlike the number of the next clause. */
function isAmount(prose: string, { start, end }: Mention): boolean {
  return (
    /[¥￥元]|小写|RMB|CNY|人民币|\d[,.]\d{2}/.test(prose.slice(Math.max(0, start - 4), end)) &&
    !/^\d+\.\d\b/.test(prose.slice(start, end + 1))
  );
}
