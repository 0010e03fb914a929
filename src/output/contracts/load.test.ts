import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { temporaryHome } from "../../../test/support/cli.ts";
import { contractOf } from "../../../test/support/contracts.ts";
import { followContracts, readContracts } from "./book.ts";

const withRule = (rule) => `validations:\n  - field: a\n    rules:\n      - ${rule}\n`;
const withKeyword = (line) => `schema:\n  properties:\n    a:\n      ${line}\n`;

describe("a contract", () => {
  it("loads with rules of every kind, and a strategy", () => {
    const contract = contractOf(`
validations:
  - field: total_amount
    rules:
      - { type: numeric_range, min: 0, max: 1000000 }
      - { type: cross_check, prompt: "Work out the total again. Reply with the number only." }
  - field: report_date
    rules:
      - { type: date_after, value: 2023-01-01 }
      - { type: weekday, allowed: [1, 2, 3, 4, 5] }
model_strategy:
  primary: qwen-32b
  fallbacks:
    - { model: qwen-14b, condition: "retries >= 3 || status == 429" }
    - { model: gpt-3.5-turbo, condition: "retries >= 5" }
`);
    expect(contract).toMatchObject({ name: "c", when: undefined, strategy: { primary: "qwen-32b" } });
    expect(contract.validations.flatMap(({ rules }) => rules)).toHaveLength(4);
  });

  it.for([
    [withRule("{ type: numeric_rnage, min: 0 }"), 4, "did you mean numeric_range?"],
    [withRule("{ type: constructor }"), 4, "expected one of numeric_range"],
    [withRule("{ min: 0 }"), 4, "type: is missing"],
    [withRule("{ type: numeric_range, min: 0, mxa: 5 }"), 4, "mxa: unknown key; did you mean max?"],
    [withRule("{ type: numeric_range, min: 9, max: 5 }"), 4, "above max"],
    [withRule("{ type: length, min: 9, max: 5 }"), 4, "above `max`"],
    [withRule("{ type: enum, value: [a] }"), 4, "did you mean values?"],
    [withRule("{ type: forbidden_terms, terms: [] }"), 4, "empty list"],
    [withRule('{ type: forbidden_terms, terms: ["\\u200b"] }'), 4, "is blank"],
    [withRule('{ type: regex, pattern: "(a" }'), 4, "missing closing )"],
    [withRule('{ type: pattern, pattern: "(?=a)" }'), 4, "look-around"],
    [withRule("{ type: path_within, folder: data }"), 4, "begins with /"],
    [withRule("{ type: length, max: 5"), 5, "Flow map"],
    ["validations:\n  - feild: a\n", 2, "did you mean field?"],
    ["validations:\n  - field: a[x]\n", 2, "items[].amount"],
    ["validations:\n  - rules: []\n", 2, "nothing to check"],
    ["validations:\n  - field: a\n    optional: true\n", 1, "nothing to check"],
    ["validations:\n  - field: a\n    rules:\n", 3, "each rule after a dash"],
    ["", 1, "nothing to check"],
    ["# rules\nvalidation: []\n", 2, "did you mean validations?"],
    ["confidence: true\nwhen:\n", 2, "is empty"],
    ["confidence: true\nwhen:\n  agnet: main\n", 3, "did you mean agent?"],
    ["confidence: true\nwhen: { agent: a }\nargument: content\n", 3, "needs `tool`"],
    ["confidence: true\ntime_zone: Mars/Base\n", 2, "Asia/Shanghai"],
    [
      "confidence: true\nmodel_strategy:\n  fallbacks:\n    - { model: m, conditon: x }\n",
      4,
      "did you mean condition?",
    ],
    ["schema: gone.json\n", 1, "there is no"],
    ["schema: {}\n", 1, "expected a JSON Schema"],
    ["schema:\n  $schema: http://json-schema.org/draft-04/schema#\n", 2, "draft-07"],
    [withKeyword("minimun: 5"), 4, "did you mean minimum?"],
    [withKeyword("type: strng"), 4, "did you mean string?"],
    [withKeyword("format: datetime"), 4, "did you mean date-time?"],
    [withKeyword("required: true"), 4, "must be array"],
    [withKeyword("{ minimum: 9, maximum: 5 }"), 4, "above maximum"],
    [withKeyword('pattern: "["'), 4, "missing closing ]"],
    [withKeyword('patternProperties: { "(a)\\\\1": true }'), 4, "back-references"],
    [withKeyword("$ref: http://127.0.0.1:9/a.json"), 4, "nothing is fetched"],
    ["schema: &a\n  not: *a\n", 1, "contains itself"],
  ])("is refused: %j", ([text, line, advice]) => {
    const escaped = advice.replace(/[^\w ]/g, "\\$&");
    expect(() => contractOf(text)).toThrow(new RegExp(`^c.yaml:${line}: .*${escaped}`, "m"));
  });
});

describe("the folder", () => {
  function folder() {
    const home = temporaryHome();
    mkdirSync(join(home, "contracts"));
    const path = (name) => join(home, "contracts", name);
    const warnings = [];
    const write = (name, text) => writeFileSync(path(name), text);
    return { home, path, write, warnings, book: followContracts(home, (message) => warnings.push(message)) };
  }

  it("keeps the last good version of a bad file, and the others", () => {
    const { home, path, write, warnings, book } = folder();
    const fields = () => book.now().map(({ name, validations }) => `${name} ${validations[0].field}`);
    write("a.yaml", "validations: [{ field: one }]");
    write("b.yml", "validations: [{ field: two }]");
    for (const name of [".#a.yaml", "a.yaml~", "a.schema.yaml", "notes.md"]) write(name, "{");
    expect(fields()).toEqual(["a one", "b two"]);

    write("a.yaml", "validatoins: []");
    write("b.yml", "validations: [{ field: three }]");
    expect(fields()).toEqual(["a one", "b three"]);
    expect(readContracts(home)).toMatchObject({
      contracts: [{ name: "b" }],
      errors: [expect.stringContaining("a.yaml:1")],
    });
    rmSync(path("b.yml"));
    expect(fields()).toEqual(["a one"]);
    expect(warnings).toEqual([expect.stringContaining("stays in force")]);
  });

  it("follows a schema's file, and names its lines", () => {
    const { write, warnings, book } = folder();
    const named = () => book.now().flatMap(({ schema }) => [...schema.shape.properties.keys()]);
    write("a.yaml", "schema: a.json");
    expect(named()).toEqual([]);
    write("a.json", '{\n\t"required": ["one"]\n}');
    expect(named()).toEqual(["one"]);
    write("a.json", '{\n\t"requierd": ["two"]\n}');
    expect(named()).toEqual(["one"]);
    expect(warnings.at(-1)).toMatch(/a\.json:2: .*did you mean required/);
    write("a.json", '{"required": ["three"]}');
    expect(named()).toEqual(["three"]);
  });

  it("may be absent", () => {
    expect(readContracts(temporaryHome())).toEqual({ contracts: [], errors: [] });
  });
});
