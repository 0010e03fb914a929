import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decimal, order, sum } from "./decimal.ts";
import { readNumber } from "./number.ts";

const read = (value, notation = {}) => readNumber(value, { timeZone: "UTC", ...notation }).join(" | ");
const rows = (table) =>
  table
    .trim()
    .split(/\n|;;/)
    .map((row) => row.split("=>").map((cell) => cell.trim()));

test.each(
  rows(`
  1,234.50 => 1234.5 ;; 1.234,50 => 1234.5 ;; 1 234 => 1234 ;; 1 234,5 => 1234.5 ;; 1\u202f234\u202f567,89 € => 1234567.89
  1'234 => 1234 ;; CHF 1’234.50 => 1234.5 ;; 12,34,567 => 1234567 ;; 1,2345,6789 => 123456789 ;; 1_000 => 1000
  1,234 => 1234 ;; 3.141 => 3.141 ;; 0,125 => 0.125 ;; 12,5 => 12.5 ;; 1.234.567 => 1234567 ;; 1.000 => 1 ;; .5 => 0.5
  $3.459 => 3.459 ;; €1,234 => 1234 ;; 12，000元 => 12000 ;; 007 => 7 ;; 12. => 12 ;; 1.5e3 => 1500 ;; 5 × 10⁶ => 5000000 ;; 5x10⁻² => 0.05 ;; 1234,567 => 1234.567
  USD1200 => 1200 ;; Rs. 500 => 500 ;; 5 kg => 5 ;; 5千克 => 5 ;; 60W => 60 ;; 30% => 30 ;; $.99 => 0.99 ;; 1½ => 1.5
  -5 => -5 ;; −5 => -5 ;; -$5 => -5 ;; $-5 => -5 ;; -¥1.2万 => -12000 ;; minus five => -5 ;; 负三十 => -30 ;; 零下5度 => -5
  (1,200) => -1200 ;; $(1,200.50) => -1200.5 ;; ($1,200) => -1200 ;; （500） => -500 ;; (5%) => -5 ;; 1,200- => -1200 ;; (5) => -5
  12k => 12000 ;; 1.2M => 1200000 ;; $5m => 5000000 ;; 2.5bn => 2500000000 ;; 1.1 Million => 1100000 ;; 1.2w => 12000
  2 lakh => 200000 ;; 5 hundred thousand => 500000 ;; １２，０００ => 12000 ;; １２．５ => 12.5 ;; **1.2**万元 => 12000
  _42_ => 42 ;; **$**1,200 => 1200 ;; 1.2万 => 12000 ;; 3亿5000万 => 350000000 ;; 3亿5,000万 => 350000000 ;; 1万2 => 12000
  1,200 万元 => 12000000 ;; 1.5万亿 => 1500000000000 ;; 3千万 => 30000000 ;; 一万二 => 12000 ;; 一万零二 => 10002
  两千零五 => 2005 ;; 十五 => 15 ;; 一百一十 => 110 ;; 三千五百万 => 35000000 ;; 一亿零五万 => 100050000 ;; 兩萬 => 20000
  三点五 => 3.5 ;; 三点五万 => 35000 ;; 十二点五 => 12.5 ;; 零点五 => 0.5 ;; 三十多万 => 300000 ;; 五万一年 => 50000 ;; 一 => 1 ;; 零 => 0
  壹万贰仟元整 => 12000 ;; 人民币壹佰贰拾叁元肆角伍分 => 123.45 ;; 壹拾元零伍分 => 10.05 ;; 伍角 => 0.5 ;; 三块五 => 3.5
  百分之三十 => 30 ;; 百分之2.5 => 2.5 ;; 千分之五 => 0.5 ;; 负百分之五 => -5 ;; 四分之一 => 0.25 ;; 一个半小时 => 1.5 ;; 两年半 => 2.5
  twelve thousand => 12000 ;; One hundred and five => 105 ;; twenty-one => 21 ;; a million => 1000000 ;; half a million => 500000
  two and a half million => 2500000 ;; one point five => 1.5 ;; two dozen => 24 ;; twelve hundred => 1200 ;; zero => 0
  one million, two hundred thousand => 1200000 ;; ten dollars and fifty cents => 10.5 ;; 3/4 => 0.75 ;; 8/10 => 8 ;; 1 1/2 => 1.5
  廿五 => 25 ;; 七五折 => 75 ;; 4/5 stars => 4 ;; - 5 => -5 | 5 ;; 4/13/27 => ;; 2-4 PM =>
  about 5 => 5 ;; ¥1,200 (incl. 13% VAT) => 1200 ;; $1,200 for 3 nights => 1200 ;; 壹万贰仟元整（¥12,000） => 12000
  500 in Q3 => 500 ;; 500 as of 2027-01-04 => 500 ;; 12345678901234567890.01 => 12345678901234567890.01
  about 5 or 6 => 5 | 6 ;; 5-6万 => 50000 | 60000 ;; $5-6 million => 5000000 | 6000000 ;; 两三百 => 200 | 300 ;; 十几 => 11 | 19
  €1.234 => 1.234 | 1234 ;; 1,234 € => 1234 | 1.234 ;; 12.000 => 12 | 12000 ;; 5m => 5000000 | 5 ;; 壹万元（¥12,000） => 10000 | 12000
  => ;; N/A => ;; 1.2.3 => ;; 2,500,00 => ;; 1, 500, 000 => ;; 1,2OO => ;; 0x10 => ;; TBD (see page 3) => ;; $12,5000,5 => ;; 2027-01-04 => ;; 14:00 => ;; 不一定是这样 => ;; Infinity => ;; 待定 =>`),
)("%s reads as %s", (written, value) => expect(read(written)).toBe(value));

test("the contract's decimal mark settles three digits", () => {
  expect(["1.234", "1,234", "3.14"].map((text) => read(text, { decimalMark: "," }))).toEqual(["1234", "1.234", "3.14"]);
  expect(read("€1.234", { decimalMark: "." })).toBe("1.234");
  expect(read(1.234, { decimalMark: "," })).toBe("1.234");
});

test("only numbers and text hold a number", () => {
  expect([true, null, {}, Number.NaN, 1e21, 1e-7].map((value) => read(value))).toEqual([
    ...["", "", "", ""],
    ...[`1${"0".repeat(21)}`, "0.0000001"],
  ]);
});

test("arithmetic is exact", () => {
  expect(sum(decimal(0.1), decimal(0.2))).toBe("0.3");
  expect(order("9007199254740992", "9007199254740993")).toBe(-1);
});

test.each(["en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "sv-SE", "pt-BR", "zh-CN-u-nu-fullwide"])(
  "reads back any amount that Intl writes for %s",
  (locale) => {
    const format = new Intl.NumberFormat(locale, { style: "currency", currency: "USD" });
    return fc.assert(
      fc.property(fc.integer(), (cents) => {
        expect(read(format.format(cents / 100))).toBe(String(cents / 100));
      }),
      { seed: 1 },
    );
  },
);
