import { afterEach, expect, test, vi } from "vitest";
import { momentText, readMoment } from "./moment.ts";

/** A Monday. */
const NOW = Date.parse("2027-01-04T10:00:00Z");

function read(value, notation = {}, now = NOW) {
  const result = readMoment(value, { timeZone: "UTC", ...notation }, now);
  if ("problem" in result) return result.problem.en;
  return result.readings
    .map(momentText)
    .join(result.ambiguous ? " or " : " to ")
    .replaceAll("+00:00", "");
}
const rows = (table) =>
  table
    .trim()
    .split(/\n|;;/)
    .map((row) => row.split("=>").map((cell) => cell.trim()));

test.each(
  `2027-01-04; 2027/1/4; 2027.1.4; 20270104; 4 Jan 2027; 04-Jan-27; January 4th; Jan. 4, 2027; the fourth of January; 4.1.2027
  2027年1月4日; 2027 年 1 月 4 号; 二〇二七年一月四日; ２０２７－０１－０４; 1月4日（周一）; Monday, 4 January 2027; 星期一 2027-01-04
  Mon 01/04/2027; **January** 4; today; 今天; 本周一; 2027-01-04 (Mon); 4th of January, 2027; 今年元月四日; Monday`.split(
    /[;\n] */,
  ),
)("%s is 4 January 2027", (written) => expect(read(written)).toBe("2027-01-04"));

test.each(
  rows(`
  03/04/2027 => 2027-04-03 or 2027-03-04 ;; 13/04/2027 => 2027-04-13 ;; 4/13/27 => 2027-04-13 ;; 2028-02-29 => 2028-02-29
  tomorrow => 2027-01-05 ;; the day after tomorrow => 2027-01-06 ;; 大后天 => 2027-01-07 ;; 下周三 => 2027-01-13 ;; 上周日 => 2027-01-03
  next Wednesday => 2027-01-06 or 2027-01-13 ;; next Monday => 2027-01-11 ;; last Friday => 2027-01-01 ;; Friday => 2027-01-08
  Friday next week => 2027-01-15 ;; in 3 days => 2027-01-07 ;; 两周后 => 2027-01-18 ;; 2 days ago => 2027-01-02 ;; 下个月5号 => 2027-02-05
  December 20 => 2026-12-20 ;; Monday, December 20 => 2027-12-20 ;; September 1 => 2027-09-01
  Jan 4-6, 2028 => 2028-01-04 to 2028-01-06 ;; 4–6 January => 2027-01-04 to 2027-01-06 ;; 1月4日至6日 => 2027-01-04 to 2027-01-06
  Dec 30 - Jan 2, 2029 => 2028-12-30 to 2029-01-02
  14:00 => 14:00 ;; 2 PM => 14:00 ;; 2:30p.m. => 14:30 ;; 12 AM => 00:00 ;; 12 pm => 12:00 ;; noon => 12:00 ;; 14h30 => 14:30
  half past two in the afternoon => 14:30 ;; quarter to nine am => 08:45 ;; 下午两点半 => 14:30 ;; 晚上8点 => 20:00 ;; 9:00 => 09:00
  凌晨1点 => 01:00 ;; 凌晨12点 => 00:00 ;; 中午12点 => 12:00 ;; 中午一点一刻 => 13:15 ;; 上午十点零五分 => 10:05 ;; 下午 2:30 => 14:30
  14时30分 => 14:30 ;; 两点半 => 02:30 or 14:30 ;; 2-4 PM => 14:00 to 16:00 ;; 11-1 PM => 11:00 to 13:00 ;; 下午2点到4点 => 14:00 to 16:00
  下午2-4点 => 14:00 to 16:00 ;; 14:00-15:00 JST => 14:00+09:00 to 15:00+09:00
  明晚8点 => 2027-01-05 20:00 ;; 今晚12点 => 2027-01-05 00:00 ;; tomorrow evening at 8 => 2027-01-05 20:00 ;; 2027-01-04 24:00 => 2027-01-05 00:00
  Jan 5 22:00-02:00 => 2027-01-05 22:00 to 2027-01-06 02:00 ;; 3 PM on Friday => 2027-01-08 15:00
  2027-01-04T14:00:00Z => 2027-01-04 14:00 ;; 2027-01-04T14:00:05.123-05:00 => 2027-01-04 14:00:05-05:00 ;; 1799071200 => 2027-01-04 14:00
  20270104T140000Z => 2027-01-04 14:00 ;; Mon, 04 Jan 2027 14:00:00 +0530 => 2027-01-04 14:00+05:30 ;; 2027-01-04T14:00-05:45 => 2027-01-04 14:00-05:45
  Tue Jan 4 14:00:00 UTC 2028 => 2028-01-04 14:00 ;; 2027-07-01 09:00 America/New_York => 2027-07-01 09:00-04:00
  北京时间1月5日下午2点 => 2027-01-05 14:00+08:00 ;; 1月5日 14:00（北京时间） => 2027-01-05 14:00+08:00 ;; 北京时间14:00 => 14:00+08:00
  2 PM (GMT+8) => 14:00+08:00 ;; 9 AM Pacific Time => 09:00-08:00 ;; 9 AM EST => 09:00-05:00 ;; 14:00 CST => 14:00+08:00 or 14:00-06:00
  2027-11-07 01:30 ET => 2027-11-07 01:30-04:00 or 2027-11-07 01:30-05:00`),
)("%s is %s", (written, moment) => expect(read(written)).toBe(moment));

test.each(
  rows(`
  2027-02-29 => not a date that exists ;; 2027年13月1日 => not a date that exists ;; April 31 => not a date that exists
  31/31/2027 => not a date that exists ;; 25:00 => not a time that exists ;; 14:00 AM => not a time that exists
  Tuesday, January 4 => is a Monday, not a Tuesday ;; 2027年1月4日星期二 => is a Monday ;; 2027-01-04 14:00 (Friday) => is a Monday
  2027-03-14 02:30 America/New_York => clocks skip ;; 14:00 Asia/Atlantis => unknown time zone ;; January 2027 => no single day
  soon => not a date ;; 5 may be enough => not a date ;; 42 => not a date`),
)("%s: %s", (written, problem) => expect(read(written)).toContain(problem));

test("the notation settles the order, the zone and today", () => {
  expect(read("03/04/2027", { dateOrder: "mdy" })).toBe("2027-03-04");
  expect(read("14:00 CST", { timeZone: "Asia/Shanghai" })).toBe("14:00+08:00");
  expect(read("2027-03-28 02:30", { timeZone: "Europe/Berlin" })).toContain("clocks skip");
  expect(read("tomorrow", { timeZone: "Pacific/Kiritimati" })).toBe("2027-01-06");
  expect(read("Jan 4", {}, Date.parse("2026-12-20"))).toBe("2027-01-04");
});

afterEach(() => vi.unstubAllEnvs());

test.each(["America/Los_Angeles", "Asia/Shanghai", "Pacific/Kiritimati", "Pacific/Pago_Pago"])(
  "the machine's zone changes nothing: %s",
  (zone) => {
    vi.stubEnv("TZ", zone);
    expect(new Date(NOW).getTimezoneOffset()).not.toBe(0);
    expect(["Mon 2027-01-04", "Monday 2027-01-04T23:30-11:00", "下周三"].map((text) => read(text))).toEqual([
      "2027-01-04",
      "2027-01-04 23:30-11:00",
      "2027-01-13",
    ]);
  },
);
