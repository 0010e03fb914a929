import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { failure, finding, patientWith, words } from "../../../test/support/escalation.ts";
import { loadCases } from "../cases/library.ts";
import { languageFor } from "./language.ts";
import { block, inline } from "./markdown.ts";
import { writeReport } from "./report.ts";
import { scrubberFor } from "./secrets.ts";

const markdown = new MarkdownIt({ html: true, linkify: true });
markdown.linkify.set({ fuzzyLink: true });
const tagsIn = (text) => [...new Set([...markdown.render(text).matchAll(/<(\w+)/g)].map(([, tag]) => tag))].sort();
const read = (file) => readFileSync(file, "utf8");

const HOSTILE = [
  "![x](http://a.example/p.png) [x](javascript:1) <img src=x> <!-- http://a.example www.a.example me@a.example",
  "```\n# forged\n````\n~~~\n> quote\n---\n[ref]: http://a.example\n| a |\n|---|",
  "` `` *a* _b_ ~~c~~ \\` \x1b]8;;http://a.example\x07x \x1b[2J \x9b2J \r\u202e\u2028",
].join(" ");

test("a repair's report has its diff, its undo and the library's title, and is the owner's alone", () => {
  const patient = patientWith("{}");
  const fix = { summary: words("Add a comma"), actions: [{ do: "config.punctuate", file: "f" }] };
  const repair = { id: "r1", finding: finding(), fix, state: "kept", diff: "-a\n+a," };
  const restart = { ...repair, id: "r3", fix: { ...fix, actions: [{ do: "gateway.restart" }] } };
  const repairs = [repair, restart, { ...repair, id: "r2", state: "rolled_back", failure: words("still broken") }];
  const file = writeReport(patient, failure({ status: "repaired", remaining: [], repairs }), "en");
  expect(read(file)).toContain("```diff\n-a\n+a,\n```");
  expect(read(file).match(/clawmend undo \w+/g)).toEqual(["clawmend undo r1"]);
  expect(read(file)).toContain(inline(loadCases(patient.home).find(({ id }) => id === "config-syntax").title.en));
  expect([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777]).toEqual([0o600, 0o700]);
});

test("a diagnosis has the cause, the advice, the offers and the end of the log, in Chinese too", () => {
  const lines = Array.from({ length: 5000 }, (_, index) => JSON.stringify({ time: "t", message: `line ${index}.` }));
  const patient = patientWith("{ logging: { file: '~/gateway.log' } }", { "gateway.log": lines.join("\n") });
  const offers = [{ finding: finding(), fix: { summary: words("s"), actions: [], needsOwner: words("n") }, item: 7 }];
  const remaining = [
    finding({ detail: { en: "", zh: "缺少逗号" }, advice: { en: "", zh: "请运行：\nsudo chown a b" } }),
  ];
  const text = read(writeReport(patient, failure({ remaining, offers }), "zh"));
  for (const part of [
    "# 诊断报告",
    "原因：缺少逗号",
    "\nsudo chown a b\n",
    "clawmend review approve 7",
    "t line 4999.",
  ]) {
    expect(text).toContain(part);
  }
  expect(text).not.toContain("line 4900.");
});

test("hostile text stays text in every field", () => {
  const patient = patientWith("{ logging: { file: '~/a`<b>.log' } }", { "a`<b>.log": HOSTILE });
  for (const text of [HOSTILE, HOSTILE.replaceAll("\n", " ")]) {
    const bad = finding({ case: text, subject: text, detail: words(text), advice: words(text) });
    const tried = { finding: bad, fix: { summary: words(text), actions: [], needsOwner: words(text) }, diff: text };
    const result = failure({
      id: "../../x",
      symptom: text,
      suggestion: { title: words(text), advice: words(text) },
      notes: [words(text)],
      remaining: [bad],
      offers: [tried],
      repairs: [{ ...tried, id: text, state: "kept", failure: words(text), shortfalls: [words(text)] }],
    });
    const file = writeReport(patient, result, "en");
    expect(dirname(file)).toBe(join(patient.home, "reports"));
    expect(tagsIn(read(file)).filter((tag) => !/^(?:code|h[123]|li|p|pre|ul)$/.test(tag))).toEqual([]);
    expect(markdown.render(read(file)).match(/<h1>/g)).toHaveLength(1);
    expect(read(file).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}\p{Zl}]/u);
  }
});

test("no mix of markup comes alive", () => {
  const pieces = [..."`` \\*_~[]()<>!&#|\"'.:，（\n\u3000\u00a0a", "```", "<b>", "a.com", "http://a", "[a](b)", "`a`"];
  const texts = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 14 });
  const staysText = (text) => {
    expect(tagsIn(`x ${inline(text)}`).filter((tag) => tag !== "code")).toEqual(["p"]);
    expect(markdown.parse(`${block(text)}\n\nx`, {}).map(({ tag }) => tag)).toEqual(["code", "p", "", "p"]);
  };
  return fc.assert(fc.property(texts, staysText), { seed: 1, numRuns: 2000 });
});

test("old reports go, and other files stay", () => {
  const patient = patientWith("{}");
  mkdirSync(join(patient.home, "reports"), { recursive: true });
  writeFileSync(join(patient.home, "reports/0-mine.md"), "");
  const files = Array.from({ length: 52 }, (_, index) => writeReport(patient, failure({ at: index }), "en"));
  const left = readdirSync(join(patient.home, "reports")).map((name) => join(patient.home, "reports", name));
  expect(left.sort()).toEqual([join(patient.home, "reports/0-mine.md"), ...files.slice(2)]);
});

test.for([
  ["a plain word", `{ gateway: { auth: { token: "hunter" } } }`, "hunter"],
  ["spaces and signs", `{ password: 'my $& pass "x"' }`, 'my $& pass "x"'],
  ["its spelling in a URL", `{ password: "a b/c+d=e" }`, "a%20b%2Fc%2Bd%3De"],
  ["a number", `{ password: 90210 }`, "90210"],
  ["a misspelt key", `{ apiKye: "correcthorse" }`, "correcthorse"],
  ["a header", `{ headers: { "X-Team": "Bearer correcthorse" } }`, "correcthorse"],
  ["an argument", `{ args: ["--token", "horse"] }`, "horse"],
  ["a list", `{ apiKeys: ["correcthorse", "batterystaple"] }`, "batterystaple"],
  ["an unknown key", `{ foo: "a8f3k2m9x7q1w5" }`, "a8f3k2m9x7q1w5"],
  ["smart quotes", `{ a: 1 botToken：“correcthorse”，`, "correcthorse"],
  ["an open string", `{ token: "correcthorse,\n}`, "correcthorse"],
  ["no quotes", `{ botToken: 12:correcthorse, }`, "12:correcthorse"],
  ["no colon", `{ token "correcthorse" }`, "correcthorse"],
  ["UTF-16", Buffer.from(`\ufeff{ token: "correcthorse" }`, "utf16le"), "correcthorse"],
  ["an include of a broken file", `{ a: { $include: ["more.json5"] } b`, "includedword"],
  ["any variable of .env", "{}", "storedword"],
  ["one that is written with a colon", "{}", "colonword"],
  ["a variable that the config names", `{ a: "$\{FROM_SHELL}" }`, "shellword"],
])("a secret is hidden: %s", ([, config, secret]) => {
  const files = {
    ".openclaw/more.json5": `{ token: "includedword" }`,
    ".openclaw/.env": "WHATEVER=storedword\nOTHER: colonword",
  };
  const scrub = scrubberFor(patientWith(config, files, { FROM_SHELL: "shellword" }));
  expect(scrub(`refused ${secret} twice`)).toBe("refused [redacted] twice");
});

test("what a diagnosis needs is not hidden", () => {
  const patient = patientWith(`{ gateway: { auth: { mode: "token", token: "test" } }, session: { mainKey: "main" },
    models: { providers: { ollama: { apiKey: "ollama", baseUrl: "http://127.0.0.1:11434/v1", api: "openai-completions",
      models: [{ id: "claude-3-5-sonnet-20241022", maxTokens: 8192 }] } } }, tokenFile: "/etc/claw/token" }`);
  const text = "latest main ollama http://127.0.0.1:11434/v1 claude-3-5-sonnet-20241022 8192 /etc/claw/token token";
  expect(scrubberFor(patient)(text)).toBe(text);
});

test.for([
  ["en", "网关起不来了", { LANG: "zh_CN.UTF-8" }, {}, "en"],
  ["auto", "网关起不来了", { LANG: "en_US.UTF-8" }, {}, "zh"],
  ["auto", "the gateway is down", { LANG: "zh_CN.UTF-8" }, {}, "en"],
  ["auto", "429", { LANG: "zh_TW.UTF-8" }, {}, "zh"],
  ["auto", undefined, { LANG: "de_DE.UTF-8" }, { ".config/user-dirs.locale": "zh_CN" }, "en"],
  ["auto", undefined, { LANG: "C.UTF-8" }, { ".config/user-dirs.locale": "zh_CN" }, "zh"],
  ["auto", undefined, {}, { ".config/locale.conf": 'LANG="zh_CN.UTF-8"\n' }, "zh"],
])("language %#", ([language, symptom, env, files, expected]) => {
  expect(languageFor(patientWith("{}", files, env, { language }), symptom)).toBe(expected);
});
