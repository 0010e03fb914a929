import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { check, contractOf, faults } from "../../../test/support/contracts.ts";
import { checkOutput } from "./check.ts";
import { replaceFields } from "./replace.ts";

const range = { type: "numeric_range", min: 0, max: 2000 };
const TOTAL = { validations: [{ field: "total_amount", labels: ["合计"], rules: [range] }] };
const BOTH = { validations: [...TOTAL.validations, { field: "owner", labels: ["负责人"], optional: true }] };
const valuesOf = (field, text, labels?) => check({ validations: [{ field, labels }] }, text).fields.get(field);

/** Each gives the total as @. */
const FORMS = [
  '{"total_amount": "@"}',
  '\ufeff{"totalAmount": "@"}\r\n',
  '```json\n{"Total Amount": "@"}\n```',
  'Here it is [1]:\n\n```\n{"合计": "@"}\n```\n\n- **total_amount**: the sum of {all} items',
  'Sure! {"total_amount": "@", "note": "a } and a \\""} Anything else?',
  'With {"currency": "EUR"} as the settings:\n{"total_amount": "@"}',
  "Total amount: @",
  "The total amount: @",
  "\ufeffTOTAL AMOUNT : @\r\nThanks!\r\n",
  "Owner: Li\rTotal amount: @\r",
  "**Total amount:** @",
  "**Total amount**: **@**",
  "**Total amount: @**",
  "**Total amount** @",
  "**合计**：@",
  "【合计】@",
  "　　合　计：@。",
  "Ｔｏｔａｌ　ａｍｏｕｎｔ：@",
  "二、合计：@",
  "合计 (Total amount): @",
  "Total amount (USD): @",
  "- Owner: Li\n- Total amount: @\n",
  "1. Owner: Li\n2. `total_amount`: `@`",
  "> * 💰 Total amount: @",
  "total_amount = @",
  "OWNER           Li\nTOTAL AMOUNT    @",
  "Total amount — @",
  "Total amount\t@",
  "Owner: Li | Total amount: @ | Currency: EUR",
  "负责人：李雷，合计：@，备注：无",
  "The report is done. Total amount: @.",
  "Total amount:\n@\n\nThanks for reading",
  "Total amount:\n\n**@**",
  "## Total amount\n\n@\n\nLet me know.\n\n## Owner\nLi",
  "## 3. Total Amount\n**@**",
  "## Total amount: @\nIt is due soon.",
  "## Total amount\nTotal amount: @",
  "**Total amount**\n@\n\n**Owner**\nLi",
  "Total amount\n------------\n@",
  "| Field | Value |\n|---|---|\n| Owner | Li |\n| **Total amount** | @ |",
  "| Total amount | @ |\n|:--|--:|\n| Owner | Li |",
  "| Owner | Li |\n|---|---|\n| Total amount | @ |",
  "| Owner | Total amount |\n|---|---|\n| Li | @ |",
  "Total amount | Currency\n--- | ---\n@ | EUR",
  "| 负责人 | 李雷 | 合计 | @ |",
  "| 项目 | 数量 | 金额 | 备注 |\n|-|-|-|-|\n| 托管 | 2 | 9999 | 无 |\n| 合计 | 2 | @ | 含税 |",
  "| Item | Total amount |\n|-|-|\n| A | 9999 |\n| B | -9000 |\n\nTotal amount: @",
  '---\ntitle: Costs\ntotal_amount: "@"\n---\n# Costs',
  "```markdown\n## Total amount\n@\n```\nAnything else?",
  "```yaml\nowner: Li\ntotal_amount: @\n```",
  "Total amount: @\n\n```yaml\n# Total amount\ntotal_amount: 9999\n```",
  "Previous total amount: 9999\nTotal amount: @",
];

describe.for(FORMS)("%j", (form) => {
  it("passes a right value, fails a wrong one, and replaces only that", () => {
    const [right, wrong] = ["1,250.50", "12,505.00"].map((total) => form.replace("@", total));
    expect(check(BOTH, right)).toMatchObject({ problems: [] });
    expect(check(BOTH, right).fields.get("total_amount")).toEqual(["1,250.50"]);
    expect(faults(BOTH, wrong)).toEqual(["total_amount numeric_range"]);
    expect(replaceFields(contractOf(BOTH), wrong, { total_amount: "1,250.50" })).toBe(right);
  });
});

describe("a field", () => {
  it.for([
    "{}",
    '{"total_amount": null}',
    '{"total_amount": " "}',
    '{"report": {"total_amount": 5}}',
    "The total amount is 5.",
    "Total amount:",
    "Total amount: **\u200b**",
    "Total amount: null",
    "Total amount:\nPages: 5",
    "- Total amount:\n- 5 pages",
    "## Total amount\n## Pages\n5",
    "| Total amount | |\n|-|-|\n| Owner | 5 |",
  ])("is missing in %j", (text) => {
    expect(faults(BOTH, text)).toEqual(["total_amount missing"]);
  });

  it.for([
    '{"total_amount": 1999, "total_amount": 5}',
    '{"total_amount": 1999, "total\\u005famount": 5}',
    '{"total_amount": 5, "Total Amount": 1999}',
    '{"total_amount": 5}\nOr rather:\n{"total_amount": 1999}',
    'Total amount: 1999\n```json\n{"total_amount": 5}\n```',
    "Total amount: 5\nNote: I made a mistake when I added the rows up above. Total amount: 1999",
    "Total amount: 5\n\n## Notes\n合计：1999",
    "Total amount: 5\n\n## Total amount\n1999",
    "| Field | Value |\n|-|-|\n| Total amount | 5 |\n| Total amount | 1999 |",
  ])("is given twice in %j", (text) => {
    expect(faults(TOTAL, text)).toEqual(["total_amount conflict"]);
  });

  it.for([
    '{"total_amount": 5, "total_amount": 5.0}',
    "Total amount: 1,250.00\n合计：1250",
    '{"合计": 5, "_total_amount": 9}',
  ])("is given once in effect in %j", (text) => expect(faults(TOTAL, text)).toEqual([]));

  it("is checked in each row of a column, and in prose beside its line", () => {
    expect(faults(TOTAL, "| Item | Total amount |\n|-|-|\n| A | 5 |\n| B | 6 |")).toEqual([]);
    expect(faults(TOTAL, "| Item | Total amount |\n|-|-|\n| A | 5 |\n| B | 9999 |")).toHaveLength(1);
    const plan = { validations: [{ field: "database", rules: [{ type: "forbidden_terms", terms: "MongoDB" }] }] };
    expect(faults(plan, "Database: SQLite\n## Database\nIt is one file.")).toEqual([]);
    expect(faults(plan, "Database: SQLite\n## Database\nLater, MongoDB.")).toEqual(["database forbidden_terms"]);
  });

  it("is not another field's member, nor part of the field above", () => {
    const contract = { validations: [{ field: "name" }, { field: "customer.name" }, { field: "owner" }] };
    expect(faults(contract, "Owner: Bo\nCustomer:\n  Name: Li")).toEqual(["name missing"]);
    expect(check(contract, "## Owner\nBo\n\nName: Order 7").fields.get("owner")).toEqual(["Bo"]);
  });

  it("is not made good by JSON beside it", () => {
    expect(faults(BOTH, 'Owner: Li\nTotal amount: 5\n\n{"total_amount": 9999}')).toEqual(["total_amount conflict"]);
    expect(faults(BOTH, 'Owner: Li\nTotal amount: 5\n\n{"owner": "root"}')).toEqual([]);
    const contract = { validations: [{ field: "database" }] };
    expect(faults(contract, 'Database: MongoDB\n\n{"database": "SQLite"}')).toEqual(["database conflict"]);
    expect(faults(contract, '{"database": "SQLite"}\n\n- database: the store we chose')).toEqual([]);
  });

  it("is not added up from the first of two values", () => {
    const sum = { validations: [{ field: "total", rules: [{ type: "sum_of", parts: ["net", "tax"] }] }] };
    expect(faults(sum, "Net: 100\nTax: 10\nTotal: 110\nTax: 10")).toEqual([]);
    expect(faults(sum, "Net: 100\nTax: 10\nTotal: 110\nTax: 90")).toEqual(["tax conflict"]);
  });

  it("takes the scale from its label", () => {
    expect(faults(TOTAL, "合计（万元）：125")).toEqual(["total_amount numeric_range"]);
    expect(faults(TOTAL, "| 项目 | 金额（万元） |\n|-|-|\n| 合计 | 125 |")).toEqual(["total_amount numeric_range"]);
  });

  it.for([
    ["summary", "Summary: It went well.\nNo faults.\nOwner: Li", "It went well.\nNo faults."],
    ["summary", "Summary:\nOne.\n\nTwo.\n\nOwner: Li", "One.\n\nTwo."],
    ["summary", "Summary:\nSearch is faster: 120 ms.\nOwner: Li", "Search is faster: 120 ms."],
    ["summary", "summary: |\n  One\n  Two\nowner: Li", "One\n  Two"],
    [
      "summary",
      "## Summary\nOne\n### More\n```sh\n# a comment\n```\n---\n## Next",
      "One\n### More\n```sh\n# a comment\n```",
    ],
    ["time", "Time: 14:00-15:30", "14:00-15:30"],
    ["时间", "时间：14：00", "14：00"],
    ["link", "Link: https://example.com/a:b", "https://example.com/a:b"],
    ["email", "Email: <li@example.com>", "li@example.com"],
    ["email", "Email: [li@example.com](mailto:li@example.com)", "li@example.com"],
    ["path", "Path: /srv/a/..", "/srv/a/.."],
    ["path", "**Path:** src/**", "src/**"],
    ["title", "# Costs\ntext", "Costs"],
    ["customer.name", '{"customer": {"name": "Li"}}', "Li"],
    ["customer.name", "Vendor:\n  Name: Bo\nCustomer:\n  Name: Li", "Li"],
    ["customer.name", "## Vendor\n- Name: Bo\n## Customer\n- Name: Li", "Li"],
    ["customer.name", "Customer name: Li", "Li"],
    ["tags[1]", "Tags: a, b", "b"],
    ["[].n", '[{"n": 1}, {"n": 2}]', [1, 2]],
  ])("%s in %j", ([field, text, value]) => {
    expect(valuesOf(field, text)).toEqual([value]);
  });

  it.for([
    '{"items": [{"amount": "5"}, {"Amount": "7"}]}',
    "## Items\n| Name | Amount |\n|-|-|\n| A | 5 |\n| B | 7 |\n| **Total** | 12 |",
    "费用如下：\n\n| 序号 | 名称 | 金额 |\n|-|-|-|\n| 1 | A | 5 |\n| 2 | B | 7 |\n| | 合计 | 12 |",
    "items:\n- name: A\n  amount: 5\n- amount: 7\n  name: B\namount: 12",
    "Items:\n1. Name: A, Amount: 5\n2. Name: B, Amount: 7\n3. Total: 12",
    "**Items**\n- A\n  - Amount: 5\n- B\n  - Amount: 7",
    "## Items\n### A\nAmount: 5\n### B\nAmount: 7\n## Tax\nAmount: 1",
  ])("items[].amount in %j", (text) => {
    expect(valuesOf("items[].amount", text, "金额")).toEqual([["5", "7"]]);
    const contract = contractOf({ validations: [{ field: "items[].amount", labels: "金额" }] });
    expect(replaceFields(contract, text, { "items[1].amount": "8" })).toBe(text.replace("7", "8"));
    expect(replaceFields(contract, text, { "items[].amount": ["5", "8"] })).toBe(text.replace("7", "8"));
  });

  it("is compared within its row, even if the table has no heading", () => {
    const contract = {
      validations: [{ field: "tasks[].end", rules: [{ type: "date_after", field: "tasks[].start" }] }],
    };
    const table = "| Start | End |\n|-|-|\n| 2027-01-01 | 2027-01-02 |\n| 2027-02-01 | 2027-02-02 |";
    expect(faults(contract, table)).toEqual([]);
    expect(faults(contract, table.replace("02-02", "01-20"))).toEqual(["tasks[1].end date_after"]);
  });

  it("names the item that lacks it, and is not satisfied by an empty list", () => {
    const list = { validations: [{ field: "items[].amount" }] };
    expect(faults(list, { items: [{ amount: 1 }, {}] })).toEqual(["items[1].amount missing"]);
    expect(faults(list, { items: [] })).toEqual(["items[].amount missing"]);
    expect(faults({ validations: [{ field: "items[].amount", optional: true, rules: [range] }] }, {})).toEqual([]);
  });
});

describe("an output", () => {
  it.for([
    ["", "is empty"],
    ['{\n"total_amount": 5,\n"owner": "L', "not valid JSON"],
    ['Here:\n```json\n{"total_amount": 5,}\n```', "not valid JSON"],
    ["{\n  total_amount: 5,\n  owner: L", "not valid JSON"],
    ['{"total_amount": 5}}', "not valid JSON"],
    ['{"total_amount": 5}, "total_amount": 9999}', "not valid JSON"],
    ["{'total_amount': 5}", "not valid JSON"],
    ['{"total_amount": 5}\nOr: {"total_amount": 9999,', "not valid JSON"],
    [`{"total_amount": 5, "a": ${"[".repeat(50_000)}${"]".repeat(50_000)}}`, "nested more than 200"],
    ["x".repeat(2 ** 26 + 1), "limit of 64 MB"],
  ])("is unreadable: %#", ([text, reason]) => {
    expect(check(TOTAL, text).problems).toMatchObject([
      { rule: "unreadable", message: { en: expect.stringContaining(reason) } },
    ]);
  });

  it("has few and short problems", () => {
    const rules = [range, { type: "allowed_values", values: "a" }];
    const validations = Array.from({ length: 30 }, (_, at) => ({ field: `f${at}[]`, rules }));
    const output = Object.fromEntries(validations.map((_, at) => [`f${at}`, Array(9).fill("x".repeat(5000))]));
    const { problems } = check({ validations }, output);
    expect(problems).toHaveLength(20);
    expect(JSON.stringify(problems).length).toBeLessThan(10_000);
  });

  it("lists the rules that lack a source, and the fields that the contract does not name", () => {
    const contract = { validations: [{ field: "a", rules: ["agrees_with_source"] }] };
    expect(check(contract, "A: 5").unchecked).toMatchObject([{ field: "a", rule: "agrees_with_source" }]);
    expect(check(contract, "A: 5", "5").unchecked).toEqual([]);
    expect(Object.fromEntries(check(contract, "A: 5\nDue date: 1\nDue date: 2").fields)).toEqual({
      a: ["5"],
      duedate: ["1", "2"],
    });
    expect(Object.fromEntries(check(contract, { a: 5, b: [{ c: 1 }] }).fields)).toEqual({ a: [5], "b[0].c": [1] });
  });

  it("gets a missing field, with all else as it was", () => {
    const replaced = (text) => replaceFields(contractOf(TOTAL), text, { total_amount: 5 });
    expect(replaced('So:\n{\n  "id": 12345678901234567890\n}')).toBe(
      'So:\n{\n  "id": 12345678901234567890,\n  "total_amount": 5\n}',
    );
    expect(replaced("Owner: Li\r\n")).toBe("Owner: Li\r\n\r\ntotal_amount: 5\r\n");
    expect(replaced("Total amount:\nOwner: Li")).toBe("Total amount: 5\nOwner: Li");
    expect(replaced("合计（万元）：125")).toBeUndefined();
  });

  it("is read and changed without an exception, however jumbled", () => {
    const pieces = [
      "\n",
      "\n\n",
      " ",
      "  ",
      "- ",
      "## ",
      "|",
      "|-|-|",
      "```",
      "**",
      ":",
      ": ",
      "：",
      ", ",
      "{",
      "}",
      "[",
      '"',
    ];
    const words = ["Total amount", "items", "amount", "Owner", "5", "x", "---", "1. "];
    const contract = contractOf({ validations: [...BOTH.validations, { field: "items[].amount" }] });
    const texts = fc
      .array(fc.constantFrom(...pieces, ...words), { maxLength: 30, size: "max" })
      .map((all) => all.join(""));
    const property = fc.property(texts, (text) => {
      const { fields } = checkOutput(contract, text, { now: 0 });
      const replaced = replaceFields(contract, text, { total_amount: "777" });
      if (fields.get("total_amount")?.join() === "5" && replaced !== undefined) expect(replaced).toContain("777");
    });
    return fc.assert(property, { seed: 5, numRuns: 500 });
  });
});
