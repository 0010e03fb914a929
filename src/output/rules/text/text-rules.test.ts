import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { temporaryHome } from "../../../../test/support/cli.ts";
import { check } from "../../../../test/support/contracts.ts";
import { normalized } from "../../values/normalized.ts";

const objection = (rule, a) => check({ validations: [{ field: "a", rules: [rule] }] }, { a }).problems[0]?.message.en;
const onWhole = (rule, text) => check({ validations: [{ rules: [rule] }] }, text).problems[0]?.message.en;

describe("allowed_values", () => {
  const values = ["Docker Compose", "SQLite", "Kubernetes", "C++", "R&D", "Python 3", "达梦", 8080];
  const rule = { type: "allowed_values", values, aliases: { 容器编排: "Kubernetes" } };

  it.for([
    "sqlite",
    "ＳＱＬｉｔｅ",
    "docker-compose",
    "K8s",
    "容器编排",
    "Docker Compose + SQLite",
    "Docker Compose v2, and SQLite3.",
    "使用Docker Compose和达梦",
    "C++ / R&D",
    "✅ [SQLite](https://sqlite.org/about.html)",
    8080,
    "| Layer | Choice |\r\n|-|-|\r\n| Storage | SQLite |",
    ["SQLite", "k8s"],
    "- Deployment: Docker Compose\n- **SQLite**",
    "SQLite (one file, no server needed)",
    "Docker Compose for deployment and SQLite as the database.",
    "使用 Docker Compose 部署，数据库采用 SQLite（轻量级、单文件）",
    "- Docker Compose – single-host deployment\n- **SQLite**: a lightweight embedded database",
  ])("allows %j", (value) => expect(objection(rule, value)).toBeUndefined());

  it.for([
    ["Docker Compose + MongoDB", '"MongoDB"'],
    [["SQLite", "Redis"], '"Redis"'],
    ["SQLite (or Redis)", "Redis"],
    ["SQLite (redis for caching)", "redis"],
    ["SQLite (or a file)", "file"],
    ["SQLite (not needed)", "not needed"],
    ["SQLite + file storage", '"file storage"'],
    ["SQLite server", '"SQLite server"'],
    ["SQLite（缓存用人大金仓）", "人大金仓"],
    ["- MongoDB: via Docker Compose", "MongoDB"],
    ["(one file)", "one file"],
    ["not SQLite", '"not SQLite"'],
    ["不用达梦", '"不用达梦"'],
    ["| Layer | Choice |\n|-|-|\n| Storage | SQLite |\n| Cache | Redis |", '"Redis"'],
    ["Docker", '"Docker"'],
    ["SQLiteX", '"SQLiteX"'],
    ["C", '"C"'],
    ["Python 2", '"Python 2"'],
    [80801, '"80801"'],
    [-8080, '"-8080"'],
    [8080.5, '"8080.5"'],
    ["8080 22", '"8080 22"'],
    ["and", '"and"'],
    [[], "is []"],
  ])("refuses %j", ([value, named]) => expect(objection(rule, value)).toContain(named));

  it("can ask for one value alone", () => {
    expect(objection({ ...rule, single: true }, "Kubernetes (K8s)")).toBeUndefined();
    expect(objection({ ...rule, single: true }, "SQLite, 达梦")).toContain("exactly one");
  });
});

describe("a list under a field's line", () => {
  const rules = [
    { type: "allowed_values", values: ["Docker Compose", "SQLite"] },
    { type: "forbidden_terms", terms: "MongoDB" },
  ];
  const contract = {
    validations: [
      { field: "stack", rules },
      { field: "cache", optional: true },
    ],
  };

  it.for([
    ["@\n- SQLite\n- MongoDB", ["allowed_values", "forbidden_terms"]],
    ["@\r\n  - **Database**: Redis (fast)", ["allowed_values"]],
    ["- @\n  - Redis for caching", ["allowed_values"]],
    ["@\n- We also keep orders in MongoDB", ["forbidden_terms"]],
    ["@\n- SQLite\n- Easy to run\n- Lightweight\n- Owner: Li\n- Storage: local disk", []],
    ["@\n- Cache: Redis", []],
    ["- @\n- Redis", []],
    ["@\n\nNot chosen:\n- MongoDB", []],
  ])("%j breaks %j", ([text, broken]) => {
    const { problems } = check(contract, text.replace("@", "Stack: Docker Compose"));
    expect(problems.map(({ rule }) => rule)).toEqual(broken);
  });
});

describe("forbidden_terms", () => {
  const rule = {
    type: "forbidden_terms",
    terms: ["Kubernetes", "Go", "C", "rm -rf", "降级"],
    aliases: { Kubernetes: ["K3s"] },
  };

  it.for([
    "Use K8S.",
    "用k3s部署",
    "Ｋ８ｓ",
    "Kuber\u200bnetes",
    "_Go_",
    "go1.22",
    "性能已降级了",
    "rm  -rf /",
    '{"a": ["x\\nGo"]}',
    'So: {"a": "x\\n\\u0047o"}',
  ])("finds one in %j", (text) => expect(onWhole(rule, text)).toContain("mentions"));

  it.for(["Google's algo is good", "égo", "C++ and C#", "降低等级", '["降", "级"]'])("finds none in %j", (text) => {
    expect(onWhole(rule, text)).toBeUndefined();
  });
});

it("a run of combining marks is normalised in pieces, and the text around it as ever", () => {
  const marks = "\u0301\u0323".repeat(500_000);
  expect(normalized(`x${marks} e\u0301`, "NFC").slice(-2)).toBe(" \u00e9");
});

it("pattern matches every value, in linear time", () => {
  const rule = { type: "pattern", pattern: "^(a+)+\\p{Script=Han}?$" };
  expect(objection(rule, ["aa", "a中"])).toBeUndefined();
  expect(objection(rule, ["aa", "A"])).toContain('"A" does not match');
  expect(objection({ ...rule, ignore_case: true }, "A")).toBeUndefined();
  expect(objection(rule, `${"a".repeat(50_000)}!`)).toContain("does not match");
});

it("forbidden_pattern does not repeat a secret", () => {
  const rule = { type: "forbidden_pattern", pattern: "sk-\\w{8,}" };
  expect(onWhole(rule, "The key is sk-abcdefghijk.")).toBe(
    'contains "sk-abc…"; expected nothing that matches sk-\\w{8,}',
  );
  expect(onWhole(rule, "No key.")).toBeUndefined();
});

it.for([
  ["中文😀", undefined, "3 characters"],
  ["It's a well-known 事实。", "words", "5 words"],
  [[1, 2, 3], undefined, "3 items"],
  ["- a\n  - b\n- c", "items", "2 items"],
  ["These:\n\n1. a, b\n2. c", "items", "2 items"],
  ["a、b, 1,000", "items", "3 items"],
])("length counts %j", ([value, unit, found]) => {
  expect(objection({ type: "length", max: 1, unit }, value)).toBe(`has ${found}; expected at most 1`);
  expect(objection({ type: "length", min: 2, max: 5, unit }, value)).toBeUndefined();
});

describe.skipIf(process.platform === "win32")("path_within", () => {
  it.for([
    ["@/safe", true],
    ["@/safe/new/my file.md", true],
    ["@/safe/a/../b", true],
    ["@/safe/..data", true],
    ["@/alias/new", true],
    ["- `@/safe/a`\n- `@/safe/b`", true],
    ["@/safe-old/a", false],
    ["@/safe/../a", false],
    ["@/safe/new/../../a", false],
    ["@/safe/out/new", false],
    ["@/safe/new/../out/a", false],
    ["@/safe/out/../safe2", false],
    ["@/safe/down/../../a", false],
    ["@/safe/dangling", false],
    ["@/safe/loop/a", false],
    ["@/safe/$DIR", false],
    ["@/safe/a, /etc/passwd", false],
    [["@/safe/a", "/etc"], false],
    ["~/a", false],
    ["a.md", false],
    ["@/safe/out", false],
    ["@/alias/a/b", true],
  ])("%j is %s", ([written, isInside]) => {
    const root = realpathSync(temporaryHome());
    for (const folder of ["safe/a/b", "other"]) mkdirSync(join(root, folder), { recursive: true });
    const links = {
      alias: "safe",
      "safe/out": "../other",
      "safe/down": "a/b",
      "safe/dangling": "../none",
      "safe/loop": "loop",
    };
    for (const [link, target] of Object.entries(links)) symlinkSync(target, join(root, link));
    const value = JSON.parse(JSON.stringify(written).replaceAll("@", root));
    expect(objection({ type: "path_within", folder: `${root}/safe/` }, value) === undefined).toBe(isInside);
  });

  it("expands ~, and starts a relative path at `base`", () => {
    const rule = { type: "path_within", folder: "~/ws/reports", base: "~/ws" };
    for (const path of ["reports/a.md", "~/ws/reports/a", `${homedir()}/ws/reports/a`])
      expect(objection(rule, path)).toBeUndefined();
    for (const path of ["a.md", "reports/../../a"]) expect(objection(rule, path)).toContain("outside");
    for (const path of ["~bob/a", "$HOME/a", "file:///etc", "C:\\a"])
      expect(objection({ ...rule, folder: "~/ws" }, path)).toContain("no plain");
  });
});
