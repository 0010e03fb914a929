import { expect, test } from "vitest";
import { configDiff } from "./diff.ts";

const diffOf = (before, after) => configDiff(new Map([["f", before]]), new Map([["f", after]]));

test("shows keys, punctuation and harmless values, and that a secret changed", () => {
  expect(diffOf('{\n  mode: "locl" port: 1,\n  token: "a",\n}', '{\n  mode: "local", port: 1,\n  token: "b",\n}')).toBe(
    '--- f\n+++ f\n@@ -1,4 +1,4 @@\n {\n-  mode: "locl" port: 1,\n-  token: "***",\n+  mode: "local", port: 1,\n+  token: "***",\n }\n',
  );
});

test.each([
  'apiKey: "hunter",',
  "apiKey: “hunter”，",
  'apiKey: "hunter',
  'apiKey: hunter",',
  '"apiKey: "hunter",',
  'apiKey "hunter"',
  "apiKey = user:hunter:x",
  "botToken: 1234567:hunter",
  "password: 1234567,",
  'mode: "token" "hunter"',
  '"hunter",',
  "hunter",
  'args: ["--key", "hunter: x"]',
  "// hunter: the old key",
  "a: 1, /* hunter */ # hunter",
  'baseUrl: "https://user:hunter@host/v1"',
  "\0h\0hunter: 1",
])("hides the secret in %j", (line) => {
  expect(diffOf("", line)).not.toMatch(/hunter|1234567/);
});
