import { expect, test } from "vitest";
import { compareValues } from "./compare.ts";

const CASES = {
  same: [
    [12000, "The total is ¥12,000."],
    ["12,000.00", "**1.2万元**"],
    [12000, "5,000 + 7,000 = 12,000"],
    [12000, "The total for the 3 items is $12,000."],
    [1.234, "1.234"],
    [0.3, "30%"],
    [-1200, "(1,200)"],
    [1, "One."],
    ["3 boxes", "Three boxes in all."],
    ["12 thousand", "12,000 people"],
    ["90 minutes", "一个半小时"],
    ["2027-01-04", "It is on Monday, January 4th."],
    ["14:00", "下午2点"],
    ["2027-01-04T23:00Z", "北京时间1月5日早上7点"],
    [true, "Yes, it is."],
    [false, "否"],
    ["SQLite", "The database is **sqlite**."],
    ["Docker Compose", "docker-compose"],
    ["上海", "答案是上海。"],
    [["a", "b", "c"], "c, a and b"],
    [[1200, 5], "- 5\n- 1,200"],
    [{ total: 5 }, '```json\n{"total": "5"}\n```'],
  ],
  different: [
    [12000, "The total is ¥1,200."],
    [5, "-5"],
    ["$100", "€100"],
    ["3 days", "3 hours"],
    ["2027-01-04", "5 Jan 2027"],
    ["2027-01-04 14:00", "Jan 4, 4 PM"],
    [true, "No."],
    ["SQLite", "MongoDB"],
    ["PostgreSQL 16", "MySQL 16"],
    ["1.2.3", "1.2.4"],
    ["C++", "Rust"],
    [["a", "b"], "a, b, c"],
  ],
  unclear: [
    [5, "5 or 6"],
    [5, "It is not 5."],
    [5, "I cannot tell."],
    [5, ""],
    ["3 apples", "3 oranges"],
    ["三个苹果", "3个橙子"],
    ["2027-03-04", "03/04/2027"],
    ["2027-01-04", "January 2027"],
    ["2027-01-04", "Monday"],
    ["Docker", "Docker Compose"],
    ["Beijing", "北京"],
    ["SQLite", "It is not SQLite"],
    [true, "maybe"],
  ],
};

test.each(Object.entries(CASES).flatMap(([verdict, pairs]) => pairs.map(([a, b]) => [a, b, verdict])))(
  "%j and %j: %s",
  (a, b, verdict) => {
    const [notation, now] = [{ timeZone: "UTC" }, Date.parse("2027-01-04")];
    expect([compareValues(a, b, notation, now), compareValues(b, a, notation, now)]).toEqual([verdict, verdict]);
  },
);
