import { expect, test } from "vitest";
import { findingLines, healLines } from "./healer-lines.ts";

const detail = { en: "The gateway is not running.", zh: "网关未运行。" };

test.each([
  ["probe-failed", "Not everything could be checked"],
  ["config-unchecked", "Not everything could be checked"],
  ["provider-unreachable", "a provider could not be reached"],
  ["config-warning", "Nothing is broken"],
])("after %s, a heal ends with: %s", (id, verdict) => {
  const result = { status: "healthy", repairs: [], offers: [], remaining: [{ case: id, detail, isWarning: true }] };
  expect(healLines(result, { language: "en", cases: [] }).at(-1)).toContain(verdict);
});

test.each(["en", "zh"])("a detail that repeats its title is left out in %s", (language) => {
  const cases = [{ id: "down", title: { en: "The gateway is not running", zh: "网关没有运行" } }];
  expect(findingLines({ case: "down", detail }, { language, cases })).toHaveLength(1);
});
