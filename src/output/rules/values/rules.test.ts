import { describe, expect, test } from "vitest";
import { rule as anyRule } from "../rules.ts";

/** A Monday. */
const NOW = Date.parse("2027-01-04T20:00:30Z");

function objection(rule, value, { fields = {}, timeZone = "UTC", ...scene } = {}) {
  const valuesOf = (field) => fields[field] ?? [];
  const found = anyRule.parse(rule).check(value, { valuesOf, notation: { timeZone }, now: NOW, ...scene });
  if (found) expect(found.zh).toMatch(/[\u4e00-\u9fff]/);
  return found?.en ?? "passes";
}

const range = { type: "numeric_range", min: 0, max: "100万" };
const after = { type: "date_after", value: "2023-01-01" };
const workday = { type: "weekday", allowed: [1, "Tue", "wednesday", "周四", "5"] };
const future = { type: "not_in_past" };
const total = { type: "sum_of", parts: ["items[].amount", "tax"] };
const bill = (...amounts) => ({ fields: { "items[]": [{}, {}], "items[].amount": amounts, tax: [0] } });
const shanghai = { timeZone: "Asia/Shanghai" };

test.each([
  [range, "$1,000,000.00", "passes"],
  [range, "about 5 or 6", "passes"],
  [range, "120万", '"120万" is 1200000; it must be between 0 and 1000000'],
  [range, [1, -0.01], "-0.01 is out of range"],
  [range, "1-2 million", "ambiguous: it may mean 1000000 or 2000000"],
  [range, [], "is not a number"],
  [range, null, "is not a number"],
  [after, "2023-01-02", "passes"],
  [after, "2023-01-01 23:00", "is not after 2023-01-01"],
  [{ ...after, inclusive: true }, "2023-01-01", "passes"],
  [after, "2023-01-02T00:30+08:00", "passes"],
  [after, "03/04/2027", "passes"],
  [after, "15 March '22", "is not after"],
  [after, "Mar 15, 22", "is not after"],
  [after, "15 March, 22 guests", "passes"],
  [after, "14:00", "no date"],
  [{ type: "date_before", value: "2027-04-01" }, "03/04/2027", "ambiguous: it may mean 2027-04-03 or 2027-03-04"],
  [{ type: "date_before", value: "today" }, "yesterday", "passes"],
  [{ type: "date_after", field: "start" }, "15:00", "passes", { fields: { start: ["2027-06-01 14:00"] } }],
  [{ type: "date_after", field: "start" }, "1 PM", 'not after start ("14:00")', { fields: { start: ["14:00"] } }],
  [{ type: "date_after", field: "start" }, "1 PM", "start is missing"],
  [workday, "2027-01-08T23:30-08:00", "passes", shanghai],
  [workday, "2027年1月9日", "is a Saturday; allowed: Monday, Tuesday, Wednesday, Thursday, Friday"],
  [workday, "03/04/2027", "ambiguous"],
  [{ type: "weekday", allowed: [0] }, "2027-01-10", "passes"],
  [future, "2027-01-04", "passes"],
  [future, "2027-01-04", "is in the past (it is now 2027-01-05)", shanghai],
  [future, "2027-01-04 20:00", "passes"],
  [future, "2027-01-04 19:59", "it is now 2027-01-04 20:00+00:00"],
  [future, "2027-01-04 15:00 CST", "ambiguous"],
  [total, 0.3, "passes", bill(0.1, "¥0.20")],
  [total, "0.31", "which is 0.3", bill(0.1, 0.2)],
  [{ ...total, tolerance: 0.01 }, 0.31, "passes", bill(0.1, 0.2)],
  [total, "1万", "passes", bill("1.2万", "(2,000)")],
  [total, 5, "items[].amount is missing", bill(5)],
  [total, 5, "null is not a number", bill(5, null)],
  [total, 11, "ambiguous", bill(5, "5 or 6")],
])("%j on %j: %s", (rule, value, expected, scene) => expect(objection(rule, value, scene)).toContain(expected));

test.each([
  [{ type: "numeric_range", min: 2, max: 1 }, ["min"]],
  [{ type: "numeric_range", max: "lots" }, ["max"]],
  [{ type: "numeric_range" }, []],
  [{ type: "date_after", value: "2023-02-30" }, ["value"]],
  [{ type: "date_after", value: "03/04/2027" }, ["value"]],
  [{ type: "date_before" }, []],
  [{ type: "weekday", allowed: [1, 8] }, ["allowed", 1]],
  [{ type: "sum_of", parts: ["a"], tolerance: -1 }, ["tolerance"]],
  [{ type: "agrees_with_source", kinds: ["name"] }, ["kinds", 0]],
  [{ type: "not_in_past", value: 1 }, ["value"]],
])("%j is refused at %j", (rule, path) => {
  expect(anyRule.safeParse(rule).error?.issues.map((issue) => issue.path)).toEqual([path]);
});

describe("agrees_with_source", () => {
  const check = (source, value, options = {}) =>
    objection({ type: "agrees_with_source", ...options }, value, { source });

  test.each([
    ["Meet at 14:00", "2 PM, that is 下午2点"],
    ["预算1.2万元", "The budget is ¥12,000 (12k)."],
    ["北京时间1月5日早上7点", "2027-01-04T23:00:00Z"],
    ["2027-07-01 13:00 UTC", "9 AM ET"],
    ["北京时间14:00", "14:00, or 06:00 UTC"],
    ["明天下午三点开会", "Tuesday, January 5 at 15:00"],
    ["Let's meet tomorrow at 3", "Jan 5, 3 PM"],
    ["2-4 PM", "14:00–16:00"],
    ["due 2027-01-08", "Due Friday, in January 2027; 8 Jan"],
    ["due 03/04/2027", "03/04/2027, or 3 April"],
    ["Revenue fell 5%", "Revenue: -5%"],
    ["利润 -300万", "亏损300万"],
    ["rate: 0.3, takes 90 minutes", "30%, 1.5 hours"],
    ["name,qty,price\nbolt,100,250", "100 bolts at 250"],
    ['{"note":"at\\n14:00 \\u4e09\\u5341\\u4eba"}', "30 people at 2 PM"],
    ["100 and 200", "[100,200]"],
    ["电话 13800138000", "Call 138-0013-8000"],
    ["an hour, for a week", "60 minutes, 7 days"],
    ["全场八折，增长了三成五", "20% off, growth of 35%"],
    ["none", "Here are three key points:\n\n- a\n- b\n  more\n- c\n\n双十一，五一假期，一点一点做二次开发"],
    ["100 and 200", { a: [100, "200"], b: true }],
    ["Tuesday, January 4", "Tuesday, January 4"],
    ["none", "# 1 Plan\n## 2.1 Scope\n1. First\n2) Second[^3], see step 4 and [5]\n  10. Last one\n**3.** More"],
    ["none", "| # | Task |\n|---|---|\n| 1 | a |\n| 2 | b |"],
    ["none", "一、背景\n（二）目标\n3、第一步，一起十分认真地统一口径，千万不要万一。以下三点建议来自四川的张三。"],
    [
      "none",
      "K8s, S3, GPT-4, v1.2.3, https://example.com/2027/01/04, 550e8400-e29b-41d4-a716-446655440000. May I, today?",
    ],
  ])("%j bears out %j", (source, value) => expect(check(source, value)).toBe("passes"));

  test.each([
    ["Meet at 14:00 or 09:00", "4 PM", '"4 PM" is not in the source (nearest there: "14:00", "09:00")'],
    ["预算1.2万元，另有1300元", "1,200", '"1,200" is not in the source (nearest there: "1.2万元", "1300元")'],
    ["14:00", "2 AM", "2 AM"],
    ["北京时间14:00", "14:00 UTC", "14:00 UTC"],
    ["2027-01-04 23:00 UTC", "北京时间1月4日7:00", "7:00"],
    ["4 Jan 2027", "4 Jan 2026", "4 Jan 2026"],
    ["4 Jan 2027", "Tuesday, 4 Jan", "is a Monday"],
    ["4 Jan 2027", "on Friday", "Friday"],
    ["3 April 2027", "03/04/2027", "ambiguous"],
    ["12,500", "500", "500"],
    ["growth of -5%", "growth of 5%", "5%"],
    ["$100 for 3 days", "€100 for 3 hours", /€100.*3 hours/],
    ["三名工程师", "five engineers", "five"],
    ["1. a\n2. b\n3. c", "3 people", "it has no number"],
    ["three engineers", "We need five engineers:\n- a\n- b", "five"],
    ["12 guests", "Table 21 guests", '"21"'],
    ["5 boxes", "1. 6 boxes", '"6"'],
    ["2", { count: 1 }, '"1"'],
  ])("%j does not bear out %j", (source, value, expected) => expect(check(source, value)).toMatch(expected));

  test("kinds narrows it", () => {
    expect(check("14:00", "5 people at 2 PM", { kinds: ["times", "date"] })).toBe("passes");
    expect(check("14:00", "5 people at 2 PM", { kinds: "number" })).toContain('"5"');
  });
});

test("a limit such as tomorrow moves with the clock, for a rule that is used again", () => {
  const rule = anyRule.parse({ type: "date_after", value: "tomorrow" });
  const notation = { timeZone: "UTC" };
  const holds = (now) => rule.check("2027-01-06", { notation, now }) === undefined;
  expect([holds(NOW), holds(NOW + 86_400_000)]).toEqual([true, false]);
});

test.each([
  [["0.1", "0.2"], "0.3"],
  [["-1.005", "1.005"], "0"],
  [["999999999999999", "999999999999999"], "1999999999999998"],
  [["9007199254740993", "0.01"], "9007199254740993.01"],
])("%j add up to exactly %s", (parts, expected) => {
  expect(objection({ type: "sum_of", parts: "a[]" }, expected, { fields: { "a[]": parts } })).toBe("passes");
});

test("figures alone in their cells are told apart beyond a double's digits", () => {
  const source = "| 12345678901234567 |\n| 20270104 |\n7.50";
  const agrees = (value) => objection({ type: "agrees_with_source" }, value, { source }) === "passes";
  expect(["12345678901234567", "12345678901234568", "2027-01-04", "7.5"].map(agrees)).toEqual([
    true,
    false,
    true,
    true,
  ]);
});
