import { expect, test } from "vitest";
import { rulesOf } from "../../../test/support/recognising.ts";
import { findRule } from "./rules.ts";

test.each([
  [{ url: "https://a.org/*/send" }, "POST", "https://a.org/v1/send/", true],
  [{ url: "https://a.org/*/send" }, "POST", "https://a.org/send", false],
  [{ url: "https://a.org/*" }, "POST", "https://aXorg/send", false],
  [{ url: "https://a.org/*" }, "GET", "https://a.org/send", false],
  [{ url: "https://a.org/*", write: false }, "GET", "https://a.org/send", true],
  [{ url: "GET https://a.org/*" }, "get", "https://a.org/send", true],
  [{ url: "GET https://a.org/*" }, "POST", "https://a.org/send", false],
])("%j against %s %s: %s", (rule, method, url, matches) => {
  expect(findRule(rulesOf(rule), "url", url, method) !== undefined).toBe(matches);
});
