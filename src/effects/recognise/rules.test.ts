import { expect, test } from "vitest";
import { rulesOf, scratchFolder, writesOf } from "../../../test/support/recognising.ts";
import { lookUp } from "../lookups/look-up.ts";
import { settleMsOf } from "../lookups/settle.ts";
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

test("a look-up holds no secret of its rule's pattern, and still finds that rule", async () => {
  const hook = (secret: string) => `https://hooks.slack.com/services/T0123ABCD/B0123ABCD/${secret.repeat(4)}`;
  const rules = rulesOf({ url: hook("aB3dE6"), check: "exit 3" }, { url: hook("zY9xW8"), check: "exit 0" });
  const [{ lookup }] = writesOf(`curl -d text=hi ${hook("zY9xW8")}`, { rules });
  expect(JSON.stringify(lookup)).not.toContain("zY9xW8");
  const options = { rules, env: process.env, signal: AbortSignal.timeout(10_000) };
  expect(await lookUp(lookup, { key: "k", target: "", attemptedAt: 0, output: "" }, options)).toMatchObject({
    is: "present",
  });
});

test.each([
  [{ command: "git push", settle: "0s" }, "git", 0],
  [{ command: "git push", settle: "9s", check: "true" }, "rule", 9000],
  [{ command: "git push" }, "git", 5000],
])("under %j, a look-up by %s settles after %i ms", (rule, kind, settleMs) => {
  const [{ lookup }] = writesOf("git push origin main", { rules: rulesOf(rule), cwd: scratchFolder() });
  expect([lookup.kind, settleMsOf(lookup, { settle: 5000 })]).toEqual([kind, settleMs]);
});
