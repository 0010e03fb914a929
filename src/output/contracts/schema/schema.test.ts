import { describe, expect, it } from "vitest";
import { check, contractOf, faults } from "../../../../test/support/contracts.ts";
import { checkOutput } from "../check.ts";

const messages = (schema, output) =>
  check({ schema }, output).problems.map(({ field, message }) => `${field} ${message.en}`);

const ORDER = {
  required: ["total", "paid", "code", "items"],
  properties: {
    total: { $ref: "#/$defs/money" },
    paid: { type: "boolean" },
    code: { type: "string", pattern: "^\\d{4}$" },
    name: { const: "Order" },
    tags: { type: "array", items: { enum: ["a", "b"] } },
    items: { type: "array", items: { required: ["name"], properties: { count: { type: "integer" } } } },
  },
  $defs: { money: { type: "number", maximum: 2000, multipleOf: 0.01 } },
};

describe("a schema", () => {
  it("says what it found and what it expects", () => {
    expect(messages(ORDER, { total: 2500, paid: "yes", code: "7", items: [{ count: 1.5 }], tags: ["c"] })).toEqual([
      "total is 2500; expected a number <= 2000",
      'paid is "yes"; expected the type boolean',
      'code is "7"; expected text that matches ^\\d{4}$',
      'tags[0] is "c"; expected one of "a", "b"',
      "items[0].name is missing",
      "items[0].count is 1.5; expected the type integer",
    ]);
  });

  it("reads labelled text as the types that it asks for", () => {
    const text =
      "Total: ¥1,019.99\nPaid: yes\nCode: 0042\nTags: a, b\n\n| Name | Count |\n|-|-|\n| Pen | 3 |\n| Ink | 1 |";
    const schema = ORDER;
    expect(faults({ schema }, text)).toEqual([]);
    expect(faults({ schema }, text.replace("1,019", "2,019").replace("| 3", "| 3.5"))).toEqual([
      "total schema",
      "items[0].count schema",
    ]);
    expect(faults({ schema }, `${text}\n\nTotal: 9999`)).toEqual(["total conflict"]);
    expect(faults({ schema: ORDER }, "Total: 5\nPaid: no\nCode: 0042\nItems:\n- Name: Pen")).toEqual([]);
  });

  it("does not guess at an ambiguous number", () => {
    const schema = { properties: { total: { type: "number" } } };
    expect(messages(schema, "Total: €1.234").join()).toContain("ambiguous");
    const small = { properties: { total: { maximum: 2 } } };
    expect(faults({ schema: small, decimal_mark: "." }, "Total: 1.234")).toEqual([]);
    expect(faults({ schema: small, decimal_mark: "," }, "Total: 1.234")).toEqual(["total schema"]);
  });

  it("is not met by text without its fields", () => {
    expect(faults({ schema: { properties: { a: true } } }, "Sorry, I cannot.")).toEqual(["unreadable"]);
    expect(faults({ schema: { type: "array", maxItems: 2 } }, "The list [1]:\n[1, 2]\nDone.")).toEqual([]);
    expect(faults({ schema: { type: "array", maxItems: 2 } }, "The list:\n[1, 2, 3]\nDone.")).toEqual(["schema"]);
  });

  it.for([
    { $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] },
    { $schema: "https://json-schema.org/draft/2019-09/schema", items: [{ type: "string" }], unevaluatedItems: false },
    { items: [{ type: "string" }] },
    { prefixItems: [{ $ref: "#/definitions/a" }], definitions: { a: { type: "string" } }, "x-note": 1 },
  ])("follows its draft: %j", (schema) => {
    expect([faults({ schema }, ["a"]), faults({ schema }, [1])]).toEqual([[], ["[0] schema"]]);
  });

  const bait = `${"a".repeat(5000)}!`;
  const many = Array.from({ length: 30_000 }, (_, id) => ({ id, tag: "a" }));
  it.for([
    [{ items: { pattern: "^(a+)+$" } }, [bait]],
    [{ patternProperties: { "^(a|aa)+$": true }, additionalProperties: false }, { [bait]: 1 }],
    [{ items: { format: "url" } }, [`http://${"a:".repeat(50_000)} `]],
    [{ uniqueItems: true }, [...many, { tag: "a", id: 29_999 }]],
    [{ items: { $ref: "#" }, type: "array" }, many],
  ])("does not hang on %j", ([schema, output]) => {
    const [contract, text] = [contractOf({ schema }), JSON.stringify(output)];
    const before = process.cpuUsage();
    expect(checkOutput(contract, text, { now: 0 }).problems).toMatchObject([{ rule: "schema" }]);
    expect(process.cpuUsage(before).user).toBeLessThan(1.5e6);
  });

  it("gives up on branches that refer to themselves", () => {
    const branch = { type: "array", items: { $ref: "#" } };
    const text = `${"[".repeat(60)}${"]".repeat(60)}`;
    expect(messages({ allOf: [branch, branch] }, text).join()).toContain("too intricate");
  });
});
