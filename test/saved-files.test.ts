// Files as people save them: each gives what a clean file gives, or a message that names the cause.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeSetting } from "../src/config/edit.ts";
import { loadConfig } from "../src/config/load.ts";
import { readInput } from "../src/config/text-file.ts";
import { loadCases } from "../src/healer/cases/library.ts";
import { gatewayEnvironment, mistypedInFiles } from "../src/openclaw/environment.ts";
import { contractsFor } from "../src/output/contracts/binding.ts";
import { readContracts } from "../src/output/contracts/book.ts";
import { loadContract, parseContract } from "../src/output/contracts/load.ts";
import { resolveChannel } from "../src/review/notify/channel.ts";
import { rememberedDatabase } from "../src/store/location.ts";
import { verifyOutput } from "../src/verify.ts";
import { clawmend, MAIN, temporaryHome } from "./support/cli.ts";

const CONFIG = "# 设置\nrelay:\n  port: 18741   # 端口\n  deliver: whole\n";
const CASE = "# 案例\nid: printer\ncategory: gateway\ntitle: 打印机卡住\nadvice: 重启\n";
const SCHEMA = '{\n  "required": ["总额"]\n}\n';
const CONTRACT = `# 月报
when: { job: café }
validations:
  - { field: 总额, rules: [agrees_with_source] }
  - { field: Propriétaire, rules: [{ type: pattern, pattern: ^José$ }, { type: length, max: 4 }] }
  - rules: [{ type: forbidden_pattern, pattern: privé$ }, { type: length, max: 20 }]
`;
const OUTPUT = "总额：12,600 元\nPropriétaire: José\n\n备注：privé\n";
const SOURCE = "本月\n合计 12,500 元\n";

async function problems(contract, output = OUTPUT, source = SOURCE) {
  return (await verifyOutput(contract, output, { source })).problems.map(({ message }) => message.en);
}
const PROBLEMS = [
  '"12,600 元" is not in the source (nearest there: "12,500 元")',
  'contains "privé"; expected nothing that matches privé$',
  "has 40 characters; expected at most 20",
];

function onlyContract(home) {
  const { contracts, errors } = readContracts(home);
  if (errors[0]) throw new Error(errors[0]);
  return contractsFor(contracts, { job: { id: "café" }, model: "m", toolNames: [] })[0];
}

function ownCases(home) {
  return loadCases(home, (message) => {
    throw new Error(message);
  }).flatMap(({ file, title }) => (file ? title.zh : []));
}

const input = (file) => readInput(file, 2 ** 20);
const withSchema = (file) => parseContract(`schema: ${JSON.stringify(file)}`);

/** The file's name in the home, its clean text, how it is read, and what that gives. */
const READERS = [
  ["config.yaml", CONFIG, (home) => loadConfig(home).relay.port, 18741],
  ["contracts/月 报's.yaml", CONTRACT, (home) => problems(onlyContract(home)), PROBLEMS],
  ["报表 schema.json", SCHEMA, (_, file) => problems(withSchema(file), '{"总额": 1}'), []],
  ["cases/打印 机.yaml", CASE, ownCases, ["打印机卡住"]],
  ["输出 1.md", OUTPUT, async (_, file) => problems(parseContract(CONTRACT), await input(file)), PROBLEMS],
  ["原文 1.txt", SOURCE, async (_, file) => problems(parseContract(CONTRACT), OUTPUT, await input(file)), PROBLEMS],
];

const HARMLESS = {
  clean: (text) => text,
  "a BOM": (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  CR: (text) => text.replaceAll("\n", "\r"),
  NFD: (text) => text.normalize("NFD"),
  "no last newline": (text) => text.trimEnd(),
  "blanks at the end": (text) => `${text.trimEnd()} \t\n  \n`,
};

const REFUSED = [
  ["UTF-16", "not UTF-8", (file, text) => writeFileSync(file, `\uFEFF${text}`, "utf16le")],
  ["UTF-16 without a mark", "not UTF-8", (file) => writeFileSync(file, "a: 1", "utf16le")],
  ["GBK", "not UTF-8", (file) => writeFileSync(file, "# \xc9\xe8\xd6\xc3\n", "latin1")],
  ["a folder", "is a folder", (file) => mkdirSync(file)],
  ["a dangling link", /is a link to gone|there is no/, (file) => symlinkSync("gone", file)],
  ["too large", "larger than the limit", (file) => writeFileSync(file, "") ?? truncateSync(file, 2 ** 31)],
];

function place(name) {
  const home = temporaryHome();
  const file = join(home, name);
  mkdirSync(dirname(file), { recursive: true });
  return { home, file };
}

describe.for(READERS)("%s", ([name, text, read, expected]) => {
  test.for(Object.entries(HARMLESS))("is the same with %s", async ([, save]) => {
    const { home, file } = place(name);
    writeFileSync(file, save(text));
    expect(await read(home, file)).toEqual(expected);
  });

  test.for(REFUSED)("is refused if it is %s", async ([, cause, save]) => {
    const { home, file } = place(name);
    save(file, text);
    const reading = (async () => read(home, file))();
    await expect(reading).rejects.toThrow(cause);
    await expect(reading).rejects.toThrow(file);
  });
});

test.skipIf(process.platform === "win32").for(READERS.slice(0, 4))("a pipe as %s blocks nothing", async (reader) => {
  const { home, file } = place(reader[0]);
  execFileSync("mkfifo", [file]);
  await expect(async () => reader[2](home, file)).rejects.toThrow("is a pipe");
});

test.for([READERS[0], READERS[1], READERS[3]])(
  "%s is not passed over with Notepad's .txt",
  async ([name, text, read]) => {
    const { home, file } = place(`${name}.txt`);
    writeFileSync(file, text);
    await expect(async () => read(home)).rejects.toThrow("is not read under this name");
  },
);

test("what editors and file managers leave behind is no contract and no case", () => {
  const home = temporaryHome();
  for (const folder of ["contracts", "cases"]) {
    mkdirSync(join(home, folder));
    for (const name of ["._a.yaml", ".a.yaml.swp", "a.yaml~", "#a.yaml#", "a.yaml.bak", "~$a.yaml", ".DS_Store"]) {
      writeFileSync(join(home, folder, name), "\0\x05\x16\x07");
    }
  }
  expect([readContracts(home), ownCases(home)]).toEqual([{ contracts: [], errors: [] }, []]);
});

test("the library takes a text as readFileSync gives it, and a source with colours", async () => {
  const saved = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const source = saved(`\x1b[32m${SOURCE}\x1b[0m`);
  expect(await problems(parseContract(saved(CONTRACT)), saved(OUTPUT), source)).toEqual(PROBLEMS);
  expect(await problems(parseContract("schema: { type: object }"), saved('{\n"a": 1}'))).toEqual([]);
});

test.for([
  ["      - { type: forbidden_terms, terms: [降级，回滚] }", "a full-width comma"],
  ["      - { type: forbidden_terms, terms: 【降级、回滚】 }", "full-width brackets"],
  ["      - { type: forbidden_terms, terms: [“TODO”] }", "curly quotes"],
  ["      - type：not_in_past", "a full-width colon"],
  ["      - type:\u00a0not_in_past", "a no-break space"],
  ["\u3000\u3000field: a", "a full-width space"],
  ["  // note\n  - field: a", "line 3 has a comment with a slash"],
  ["\t- not_in_past", "Tabs"],
  ["", "nothing to check"],
])("a contract with %j names the cause", ([line, cause]) => {
  const { file } = place("a.yaml");
  writeFileSync(file, line && `validations:\n  - rules:\n${line}\n`);
  expect(() => loadContract(file)).toThrow(new RegExp(`a.yaml:\\d: .*${cause}`));
});

test.for(REFUSED.slice(0, 5))("the home's .env and database.url name the cause if they are %s", ([, cause, save]) => {
  const { home, file } = place(".env");
  save(file, "HOOK=https://example.com/a\n");
  expect(resolveChannel(home, { type: "slack", url_env: "HOOK" }, {}).problem.en).toMatch(cause);
  save(join(home, "database.url"), "postgres://db/clawmend\n");
  expect(() => rememberedDatabase(home)).toThrow(cause);
});

test("a comment in GBK hides no variable of OpenClaw's .env, as it hides none from OpenClaw", () => {
  const { home, file } = place(".env");
  writeFileSync(file, "# \xc9\xe8\xd6\xc3\r\nKEY=1\r\n", "latin1");
  expect(gatewayEnvironment({ userHome: home, stateDir: home }, {}, {})).toEqual({ KEY: "1" });
});

test.for([
  ["a line in UTF-16", `KEY=1\n${Buffer.from("OTHER=abc\r\n", "utf16le")}`],
  ["UTF-16 straight after a value", `KEY=1${Buffer.from("\0=b", "utf16le")}`],
  ["CR line ends", "# a\rKEY=1\r"],
  ["a colon", "KEY: 1\n"],
])("OpenClaw's .env with %s gives what OpenClaw sees, and no NUL", ([, text]) => {
  const { home, file } = place(".env");
  writeFileSync(file, text);
  expect(gatewayEnvironment({ userHome: home, stateDir: home }, { "A\0": "b" }, {})).toEqual({ KEY: "1" });
});

test.for(Object.entries(HARMLESS))("the home's .env is the same with %s", ([, save]) => {
  const { home, file } = place(".env");
  writeFileSync(file, save("A=1\nHOOK=https://example.com/a\nB=2\n"));
  expect(resolveChannel(home, { type: "slack", url_env: "HOOK" }, {}).url).toBe("https://example.com/a");
});

test.for([
  ["HOOK＝https://example.com/a?b=c", "has a full-width equals sign (＝)"],
  ["export HOOK ＝ https://example.com/a", "has a full-width equals sign (＝)"],
  ["HOOK：https://example.com/a", "is not of the form NAME=value"],
  ["set HOOK=https://example.com/a", "is not of the form NAME=value"],
  ['$env:HOOK="https://example.com/a"', "is not of the form NAME=value"],
])("either .env with %j names the line and the cause", ([line, cause]) => {
  const { home, file } = place(".env");
  writeFileSync(file, `HOOKS=1\r\n${line}\r\n`);
  const told = `Line 2 of ${file} ${cause}, so HOOK is not set. Write only the name, an ASCII equals sign and the value.`;
  expect(resolveChannel(home, { type: "slack", url_env: "HOOK" }, {}).problem.en).toBe(told);
  expect(mistypedInFiles({ userHome: home, stateDir: home }, "HOOK").en).toBe(told);
  expect(mistypedInFiles({ userHome: home, stateDir: home }, "HOOKS")).toBeUndefined();
});

test("cases match refuses UTF-16 on standard input", () => {
  const options = { input: Buffer.from("gateway down", "utf16le"), env: { CLAWMEND_HOME: temporaryHome() } };
  const { status, stderr } = spawnSync(process.execPath, [MAIN, "cases", "match"], options);
  expect([status, String(stderr)]).toEqual([2, expect.stringMatching(/^standard input: .*save it as UTF-8/)]);
});

test("cases add refuses a mistyped list, and a stored case with one still loads", async () => {
  const { home, file } = place("cases/a.yaml");
  writeFileSync(file, `${CASE}symptoms:\n  zh: [甲，乙]\n`);
  const { exitCode, stderr } = await clawmend(home, ["cases", "add", file]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("a.yaml:7: a full-width comma")]);
  expect(ownCases(home)).toEqual(["打印机卡住"]);
});

describe("config set", () => {
  const EDITS = [
    [CONFIG, "relay.port", "1", CONFIG.replace("18741", "1")],
    [CONFIG, "relay.port", "null", CONFIG.replace("port: 18741   ", "")],
    [CONFIG, "relay.deliver", "null", CONFIG.replace("  deliver: whole\n", "")],
    [CONFIG, "relay.retry.hold", "null", CONFIG],
    [CONFIG, "relay.retry.hold", "5m", `${CONFIG}  retry:\n    hold: 5m\n`],
    ["# 设置\n", "relay.port", "1", "# 设置\nrelay:\n  port: 1\n"],
    ["relay: # a\n  # port: 2\n", "relay.port", "1", "relay: # a\n  port: 1\n  # port: 2\n"],
    ["relay:\n    port: # a\n", "relay.port", "1", "relay:\n    port: 1 # a\n"],
    ["relay: {port: 2,  deliver: live} # a\n", "relay.port", "1", "relay: {port: 1,  deliver: live} # a\n"],
    ["relay: {port: 2} # a\n", "relay.deliver", "live", "relay: {port: 2, deliver: live} # a\n"],
    ["relay: {port: 2} # a\n", "relay.port", "null", "# a\n"],
    ["relay: {port: 2, retry: {hold: 1m}}\n", "relay.retry.hold", "null", "relay: {port: 2}\n"],
    ["relay:\n  retry:\n    schedule: [1s]\nweb: {}\n", "relay.retry.schedule", "null", "web: {}\n"],
    ["relay:\n  retry:\n    schedule:\n      - 1s\n", "relay.retry.schedule.0", "null", ""],
    [`${CONFIG}  retry:\n    hold: 5m\n`, "relay.retry.hold", "null", CONFIG],
    ["relay: # a\n  # b\n  port: 1 # c\n", "relay.port", "null", "# a\n# b\n# c\n"],
    [
      "relay:\n  retry:\n    schedule:\n    - 1s # a\n    - 2s\n  port: 2\n",
      "relay.retry.schedule",
      "[3s]",
      "relay:\n  retry:\n    schedule:\n      [3s]\n    # a\n  port: 2\n",
    ],
  ];

  test.for(EDITS)("on %j, %s = %s leaves all else as it was saved", ([before, key, value, after]) => {
    const { home, file } = place("config.yaml");
    for (const save of [HARMLESS.clean, HARMLESS["a BOM"], HARMLESS.CRLF, HARMLESS.CR]) {
      writeFileSync(file, save(before));
      writeSetting(home, key, value);
      expect(readFileSync(file, "utf8")).toBe(save(after));
    }
  });

  test("writes through a link, and leaves one that leads nowhere", () => {
    const { home, file } = place("config.yaml");
    symlinkSync("real.yaml", file);
    expect(() => writeSetting(home, "relay.port", "1")).toThrow("is a link to real.yaml");
    writeFileSync(join(home, "real.yaml"), "");
    writeSetting(home, "relay.port", "1");
    expect(readFileSync(join(home, "real.yaml"), "utf8")).toBe("relay:\n  port: 1\n");
  });
});

test.for([
  ["that the config names", { models: { providers: { p: { apiKey: "$".concat("{DEEPSEEK_API_KEY}") } } } }, "config"],
  ["that a provider needs", { agents: { defaults: { model: "deepseek/m" } } }, "api"],
])("check names a full-width equals sign after a variable %s", async ([, config, category]) => {
  const { home, file } = place(".openclaw/.env");
  writeFileSync(file, "DEEPSEEK_API_KEY＝sk-abcdefgh12345678\n");
  writeFileSync(join(dirname(file), "openclaw.json"), JSON.stringify(config), { mode: 0o600 });
  const { stdout } = await clawmend(home, ["check", "--no-network", "--json"]);
  const { findings } = JSON.parse(stdout);
  expect(JSON.stringify(findings.filter((one) => one.category === category))).toContain("full-width equals sign");
  expect(stdout).not.toContain("abcdefgh");
});
