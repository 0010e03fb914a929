import { expect, test } from "vitest";
import { addOlder, freshRows, mergeNewest } from "./steady-rows.ts";

const page = (ids, before) => ({ rows: ids.map((id) => ({ id })), before });
const drawn = ({ places }) => places.map(({ row, isGone }) => (isGone ? `(${row.id})` : row.id)).join(" ");

test.each([
  ["an arrival goes last", page([2, 1]), page([3, 2, 1]), "append", "2 1 3", 0],
  ["an arrival waits", page([2, 1]), page([3, 2, 1]), "wait", "2 1", 1],
  ["an empty list fills at once", page([]), page([2, 1]), "wait", "2 1", 0],
  ["a row that left keeps its place", page([3, 2, 1]), page([3, 1]), "append", "3 (2) 1", 0],
  ["a queue that is empty says so", page([2, 1]), page([]), "append", "", 0],
  ["a row pushed to the next page has not left", page([4, 3, 2], "2"), page([6, 5, 3], "3"), "wait", "(4) 3 2", 2],
  ["rows keep their order", page(["a", "b", "c"], "c"), page(["d", "b", "a"], "a"), "wait", "a b c", 1],
])("%s", (_, first, newest, arrivals, expected, waiting) => {
  const merged = mergeNewest(freshRows(first), newest, arrivals);
  expect([drawn(merged), merged.waiting]).toEqual([expected, waiting]);
});

test("an older page adds no row twice, and outlasts the next update", () => {
  const both = addOlder(freshRows(page([4, 3], "3")), page([3, 2, 1]));
  for (const arrivals of ["append", "wait"]) {
    const merged = mergeNewest(both, page([4, 3], "3"), arrivals);
    expect([drawn(merged), merged.before]).toEqual(["4 3 2 1", undefined]);
  }
});
