import { expect, it } from "vitest";
import { faults } from "../../../test/support/contracts.ts";

const on = (field, rule, more = {}) => ({ time_zone: "UTC", validations: [{ field, rules: [rule], ...more }] });
const sumOf = (...parts) => ({ type: "sum_of", parts });

it("adds up each row of a list within a list, and names only the wrong one", () => {
  const line = (total, ...parts) => ({ total, parts });
  const orders = [
    { fee: 0, lines: [line(3, 1, 2), line(9, 4, 5)] },
    { fee: 1, lines: [line(3, 1, 1), line(3, 2, 2)] },
  ];
  const contract = on("orders[].lines[].total", sumOf("orders[].lines[].parts[]", "orders[].fee"));
  expect(faults(contract, { orders })).toEqual(["orders[1].lines[1].total sum_of"]);
});

it("adds up each row of a table whose columns are named without a list", () => {
  const table = "Fee: 1\n\n| Item | Net | Gross |\n|-|-|-|\n| A | 1 | 2 |\n| B | 3 | 4 |";
  expect(faults(on("gross", sumOf("net", "fee")), table)).toEqual([]);
  expect(faults(on("gross", sumOf("net", "fee")), table.replace("4", "2"))).toEqual(["gross sum_of"]);
});

it("takes the one figure of a list's item as its amount", () => {
  const contract = on("total", sumOf("items[].amount"));
  expect(faults(contract, "Items:\n- Hosting: $100\n- Support: $50\n\nTotal: $150")).toEqual([]);
  expect(faults(contract, "Items:\n- Hosting: $100\n- Support: $5\n\nTotal: $150")).toEqual(["total sum_of"]);
  expect(faults(contract, "- Pages: 150\n\nTotal: $150")).toEqual(["total sum_of"]);
});

it("lets only an optional field be an empty list", () => {
  expect(faults(on("days", "not_in_past"), { days: [] })).toEqual(["days not_in_past"]);
  expect(faults(on("days", "not_in_past", { optional: true }), { days: [] })).toEqual([]);
});

it.for([
  ["2027-03-02", true],
  ["2027-03-01 10:00", true],
  ["2027-03-01 08:00", false],
  ["2027-03-01", false],
])("%s is after every date of another list: %s", ([end, holds]) => {
  const starts = ["2027-01-01 23:00", "2027-03-01 09:00", "2027-02-01", "2027-03-01 07:00Z"];
  expect(faults(on("end", { type: "date_after", field: "starts[]" }), { starts, end }).length === 0).toBe(holds);
});

it("reads another list once, however many rows are checked against it", () => {
  const rows = Array.from({ length: 3000 }, () => ({ start: "2027-01-01", end: "2027-01-02", part: 1, total: 3000 }));
  const before = process.cpuUsage();
  expect(faults(on("b[].end", { type: "date_after", field: "a[].start" }), { a: rows, b: rows })).toEqual([]);
  expect(faults(on("b[].total", sumOf("a[].part")), { a: rows, b: rows })).toEqual([]);
  expect(process.cpuUsage(before).user / 1000).toBeLessThan(3000);
});

it("finds the fields of a rule on the whole output, though no entry names one", () => {
  const whole = (rule) => ({ time_zone: "UTC", validations: [{ rules: [rule] }] });
  expect(faults(whole({ type: "date_after", field: "start", inclusive: true }), "Start: 2027-01-04")).toEqual([]);
  expect(faults(whole(sumOf("net")), "Net: 5")).toEqual([]);
});

it("takes a key for repeated only within its own object", () => {
  const text = '{"a": [{"n": 1}, {"n": 2, "in": {"n": 3}, "n": 4}], "b": [{"n": 5}], "c": {"n": 6}}';
  expect(faults({ validations: [{ field: "c" }] }, text)).toEqual(["a[1].n conflict"]);
});
