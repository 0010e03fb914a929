import { byWord } from "./patterns.ts";

const TRADITIONAL = "萬億兩點時週號貳參陸圓負個後鐘塊";
const SIMPLIFIED = "万亿两点时周号贰叁陆圆负个后钟块";
const PLAIN = byWord([
  ["−,–,‐,‑,‒,﹣", "-"],
  ["—,〜", "~"],
  ["’", "'"],
  ["\u00a0,\u2009,\u202f,\u3000", " "],
  ["\\n,\\r", "\n"],
  ["\t,\\t", "|"],
  ["\\$", "$"],
  ["￥", "¥"],
  ["￡", "£"],
  ["○", "〇"],
  ["廿", "二十"],
  ["卅", "三十"],
  ["½", ".5"],
  ["¼", ".25"],
  ["¾", ".75"],
  ...[...TRADITIONAL].map((character, at): [string, string] => [character, SIMPLIFIED.charAt(at)]),
]).set("{,}", ",");

// The full-width comma stays, since it more often divides two numbers than groups one.
const DECORATED =
  /[＃-＋－-：Ａ-Ｚａ-ｚ～−–‐‑‒﹣—〜’\u00a0\u2009\u202f\u3000\t￥￡○廿卅½¼¾萬億兩點時週號貳參陸圓負個後鐘塊\u200b\u200e\u200f]|[*`]{1,3}|_{1,3}|\\(?:[nrt$%]|u[\da-fA-F]{4})|\{,\}/g;
const FULL_WIDTH_SHIFT = 0xfee0;

export interface PlainText {
  text: string;
  /** The place in the original of a place in `text`. */
  placeOf(at: number): number;
}

/** One spelling of each character, without Markdown's emphasis or JSON's escapes. */
export function plainText(original: string): PlainText {
  const places: number[] = [];
  const shifts: number[] = [];
  let shift = 0;
  const text = original.replace(DECORATED, (found: string, at: number) => {
    const plain = plainFor(found, original[at - 1] ?? "", original[at + found.length] ?? "");
    if (plain.length !== found.length) {
      places.push(at - shift + plain.length);
      shift += found.length - plain.length;
      shifts.push(shift);
    }
    return plain;
  });
  const placeOf = (at: number): number => {
    let [low, high] = [0, places.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((places[middle] ?? 0) <= at) low = middle + 1;
      else high = middle;
    }
    return at + (low === 0 ? 0 : (shifts[low - 1] ?? 0));
  };
  return { text, placeOf };
}

function plainFor(found: string, before: string, after: string): string {
  const amidDigits = before >= "0" && before <= "9" && after >= "0" && after <= "9";
  if (amidDigits && "\u00a0\u2009\u202f".includes(found)) return "'";
  const known = PLAIN.get(found);
  if (known !== undefined) return known;
  const code = found.charCodeAt(0);
  if (code > 0xff00) return String.fromCharCode(code - FULL_WIDTH_SHIFT);
  if (found[0] === "\\") return found[1] === "u" ? String.fromCharCode(Number.parseInt(found.slice(2), 16)) : "%";
  // Inside a word or a product they are no emphasis: item_2, 2*3.
  return /[a-z\d]/i.test(before) && (found[0] === "_" ? /[a-z\d]/i.test(after) : amidDigits) ? found : "";
}
