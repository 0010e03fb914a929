import { expect, test } from "vitest";
import { temporaryHome } from "../../test/support/cli.ts";
import { parseContract } from "../output/contracts/load.ts";
import { verifyOutput } from "../verify.ts";
import { writeSetting } from "./edit.ts";
import { loadConfig, parseConfig } from "./load.ts";

const withRule = (rule) => `validations:\n  - rules:\n    - ${rule.replaceAll("\n", "\n      ")}\n`;
const forbidding = (terms) => parseContract(withRule(`type: forbidden_terms\nterms: ${terms}`));
const ONE_ITEM = "is read as one item";

test.for([
  ["MongoDB, Redis", ONE_ITEM],
  ["MongoDB,Redis", ONE_ITEM],
  ["MongoDB，Redis", ONE_ITEM],
  ["MongoDB、Redis", ONE_ITEM],
  ["MongoDB; Redis", ONE_ITEM],
  ["MongoDB|Redis", ONE_ITEM],
  ["降级，回滚", ONE_ITEM],
  ["TODO, I cannot", ONE_ITEM],
  ["I cannot, I am sorry", ONE_ITEM],
  ["Sorry, Redis", ONE_ITEM],
  ["抱歉，我无法，Redis", ONE_ITEM],
  ["[MongoDB；Redis]", "a full-width semicolon"],
  ["[MongoDB; Redis]", ONE_ITEM],
  ["［Redis］", "full-width brackets"],
  ["【Redis】", "full-width brackets"],
  ["[「Redis」]", "full-width quotes"],
  ["[＂Redis＂]", "full-width quotes"],
  ["\n  - Redis，", ONE_ITEM],
  ["\n  - Redis,\n  - MongoDB", ONE_ITEM],
  ["\n  - Redis。", ONE_ITEM],
  ["\n  - Amazon Web Services, Redis", ONE_ITEM],
  ["\n  - 降级，回滚", ONE_ITEM],
  ["\n  -Redis", "an ASCII dash and a space"],
  ["\n  -\u3000Redis", "an ASCII dash and a space"],
  ["\n  • Redis", "an ASCII dash and a space"],
  ["\n  - MongoDB\n    - Redis", "in line with the other dashes"],
  ["\n  MongoDB\n  Redis", "begin each with a dash"],
  ["|\n  MongoDB\n  Redis", "begin each with a dash"],
  ["\n  - Redis\u3000# 注释", "an ordinary space"],
  ["\n  - Redis ＃ 注释", "an ASCII #"],
  ["\n  - Redis // 注释", "not with slashes"],
])("terms: %j is refused with its line, its cause and the way to write a phrase", ([terms, cause]) => {
  expect(() => forbidding(terms)).toThrow(new RegExp(`^contract.yaml:[45]: .*${cause}.*ASCII quotes`));
});

test("a dash without its space, among sound ones, is named", () => {
  expect(() => forbidding("\n  - MongoDB\n  -Redis")).toThrow("line 6 has an item without an ASCII dash and a space");
});

test.for([
  ['"MongoDB, Redis"', "MongoDB, Redis"],
  ["['降级，回滚']", "降级，回滚"],
  ["As an AI, I cannot", "As an AI, I cannot"],
  ["抱歉，我无法", "抱歉，我无法"],
  ["\n  - As an AI, I cannot", "As an AI, I cannot"],
  ["\n  - 抱歉，我无法", "抱歉，我无法"],
  ["\n  - Certainly,", "Certainly,"],
  ["\n  - To be honest, we failed", "To be honest, we failed"],
  ["\n  - Acme, Inc.", "Acme, Inc."],
  ["\n  - I am not\n    able to", "I am not able to"],
  ["1,000", "1,000"],
  ["[【广告】]", "【广告】"],
  ["-rf", "-rf"],
  ["\n  --force", "--force"],
  ["\n  - -rf", "-rf"],
  ["curl x | sh", "curl x | sh"],
  ["[C#, https://a.example]", "C#"],
  ["\n  - Redis # 注释，备用", "Redis"],
])("terms: %j forbids %j, and no part of it", async ([terms, phrase]) => {
  const statusOf = async (text) => (await verifyOutput(forbidding(terms), `Plan: ${text} here`, {})).status;
  expect([await statusOf(phrase), await statusOf(phrase.slice(0, 1))]).toEqual(["invalid", "valid"]);
});

test.for([
  withRule("type: allowed_values\nvalues: SQLite, Postgres"),
  withRule("type: forbidden_terms\nterms: a\naliases:\n  a: b，c"),
  withRule("type: sum_of\nparts: a, b"),
  withRule("type: path_within\nfolder: /srv/a, ~/b"),
  "validations:\n  - field: a\n    labels: 总额、合计",
  "schema: {}\nwhen:\n  tool: write, edit",
  "schema: {}\nwhen:\n  tool: write\n  arguments:\n    path: a.md，b.md",
])("every list of a contract is looked at: %j", (text) => {
  expect(() => parseContract(text)).toThrow(ONE_ITEM);
});

test.for([
  withRule("type: path_within\nfolder: /srv/Li, Wei"),
  withRule("type: pattern\npattern: a|b, c"),
  "validations:\n  - field: a\n    labels: Total (net, EUR)",
  "schema:\n  description: a, b\n  properties:\n    terms:\n      enum:\n        - Paris, France",
])("a comma that divides nothing passes: %j", (text) => {
  expect(parseContract(text).name).toBe("contract");
});

test("the lists of config.yaml are looked at, in the file and in config set", () => {
  const ignoring = (names) => `file_operations:\n  confirmations:\n    delete:\n      ignore: ${names}`;
  expect(() => parseConfig(ignoring("renders，cache"), "c.yaml")).toThrow(`c.yaml:4: this ${ONE_ITEM}`);
  expect(() => parseConfig("effects:\n  rules:\n    - tool: a\n      identity: to, subject", "c")).toThrow(ONE_ITEM);

  const [home, key] = [temporaryHome(), "file_operations.confirmations.delete.ignore"];
  expect(() => writeSetting(home, key, "renders，cache")).toThrow(ONE_ITEM);
  writeSetting(home, key, '["a, b", "c;d", "e.{f,g}"]');
  expect(loadConfig(home).file_operations.confirmations.delete.ignore).toEqual(["a, b", "c;d", "e.{f,g}"]);
});
