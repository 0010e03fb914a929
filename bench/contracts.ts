// CPU time to check an output against a schema and 20 rules, from 10 KB to 10 MB, and then the costliest rules.
import { cpus } from "node:os";
import { checkOutput } from "../dist/output/contracts/check.js";
import { parseContract } from "../dist/output/contracts/load.js";

const ROUNDS = 7;
const SIZES = [10e3, 100e3, 1e6, 10e6];

const REPORT = parseContract(`
time_zone: UTC
schema:
  type: object
  required: [title, status, total_amount, items]
  properties:
    title: { type: string, minLength: 3 }
    status: { enum: [draft, final] }
    owner: { type: string, format: email }
    total_amount: { type: number }
    items:
      type: array
      items:
        type: object
        required: [name, amount]
        properties: { name: { type: string }, amount: { type: number, minimum: 0 } }
validations:
  - { field: title, rules: [{ type: length, max: 80 }, { type: forbidden_terms, terms: [TODO] }] }
  - { field: invoice, rules: [{ type: pattern, pattern: '^INV-\\d+$' }, { type: length, min: 5 }] }
  - { field: status, rules: [{ type: allowed_values, values: [draft, final], single: true }] }
  - { field: stack, rules: [{ type: allowed_values, values: [Docker Compose, SQLite] }] }
  - { field: owner, rules: [{ type: pattern, pattern: '@example\\.com$' }] }
  - { field: folder, rules: [{ type: path_within, folder: /srv/reports }] }
  - { field: tax, rules: [{ type: numeric_range, min: 0, max: 100 }] }
  - field: total_amount
    rules: [{ type: numeric_range, min: 0 }, { type: sum_of, parts: "items[].amount" }]
  - { field: "items[].amount", rules: [{ type: numeric_range, min: 0, max: 1000 }] }
  - field: report_date
    rules: [{ type: date_after, value: 2023-01-01 }, { type: weekday, allowed: [1, 2, 3, 4, 5] }]
  - { field: due_date, rules: [{ type: not_in_past }, { type: date_before, value: 2100-01-01 }] }
  - { field: summary, rules: [{ type: length, min: 10 }] }
  - rules:
      - { type: forbidden_terms, terms: [Kubernetes, MongoDB, degraded, 降级] }
      - { type: forbidden_pattern, pattern: 'sk-\\w{20,}' }
      - { type: length, min: 100 }
`);

const SENTENCES = {
  English: "Traffic rose again this month, and the new index kept every query well within its budget. ",
  Chinese: "本月访问量再次上升，新的索引使每次查询都保持在预算之内，运行稳定。",
};

/** Half of it is a list of items, and half is prose. */
function report(bytes, sentence) {
  const items = Array.from({ length: Math.round(bytes / 200) }, (_, at) => ({
    name: `Service ${at}`,
    amount: 100.25 + (at % 400),
    note: "Billed monthly, for the shop and its backups",
  }));
  return {
    title: "Monthly costs",
    invoice: "INV-1042",
    status: "final",
    stack: "Docker Compose + SQLite",
    owner: "li@example.com",
    folder: "/srv/reports/2027",
    tax: 19,
    total_amount: items.reduce((sum, { amount }) => sum + amount, 0),
    report_date: "2027-02-01",
    due_date: "2099-03-02",
    items,
    summary: `${sentence.repeat(3)}\n\n`.repeat(Math.ceil(bytes / 5.2 / Buffer.byteLength(sentence))),
  };
}

const FORMS = {
  JSON: (data) => JSON.stringify(data),
  Markdown: ({ items, summary, ...fields }) =>
    [
      ...Object.entries(fields).map(([name, value]) => `- **${name.replace("_", " ")}:** ${value}`),
      "\n## Items\n\n| Name | Amount | Note |\n|---|--:|---|",
      ...items.map(({ name, amount, note }) => `| ${name} | ${amount} | ${note} |`),
      `\n## Summary\n\n${summary}`,
    ].join("\n"),
};

function cpuMs(contract, text, times, source) {
  const before = process.cpuUsage();
  for (let turn = 0; turn < times; turn++) {
    const { problems } = checkOutput(contract, text, { source, now: Date.now() + turn });
    if (problems.length > 0) throw new Error(`A right output was refused: ${JSON.stringify(problems)}`);
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / times;
}

const rules = REPORT.validations.flatMap((validation) => validation.rules).length;
console.log(`A schema and ${rules} rules. Node ${process.version}, ${cpus()[0].model}. Median of ${ROUNDS} rounds.`);
const rows = [];
for (const size of SIZES) {
  for (const [form, write] of Object.entries(FORMS)) {
    for (const [language, sentence] of Object.entries(SENTENCES)) {
      // As it would come off the wire: in one piece.
      const text = Buffer.from(write(report(size, sentence))).toString();
      const [kilobytes, times] = [Buffer.byteLength(text) / 1000, Math.ceil(3e6 / size)];
      cpuMs(REPORT, text, times * 2);
      const ms = Array.from({ length: ROUNDS }, () => cpuMs(REPORT, text, times)).sort((a, b) => a - b)[ROUNDS >> 1];
      rows.push({
        form,
        language,
        KB: Math.round(kilobytes),
        ms: +ms.toFixed(2),
        "µs per KB": Math.round((ms * 1000) / kilobytes),
      });
    }
  }
}
console.table(rows);

const day = (year, at) => new Date(Date.UTC(year, 0, 1 + (at % 9000))).toISOString().slice(0, 10);
const many = (count, make) => Array.from({ length: Math.round(count) }, (_, at) => make(at));
const SOURCED = "[{ rules: [agrees_with_source] }]";

/** The source is as long as the output. */
const COSTLY = {
  "agrees_with_source, a report": [SOURCED, (bytes) => FORMS.Markdown(report(bytes, SENTENCES.English))],
  "agrees_with_source, only figures": [
    SOURCED,
    (bytes) => many(bytes / 7, (at) => 100_000 + (at % 900_000)).join("\n"),
  ],
  "sum_of, lists in a list": [
    '[{ field: "orders[].total", rules: [{ type: sum_of, parts: "orders[].lines[].amount" }] }]',
    (bytes) =>
      JSON.stringify({ orders: many(bytes / 57, (at) => ({ total: at + 1, lines: [{ amount: at }, { amount: 1 }] })) }),
  ],
  "date_after, against another list": [
    '[{ field: "ends[]", rules: [{ type: date_after, field: "starts[]" }] }]',
    (bytes) =>
      JSON.stringify({
        starts: many(bytes / 26, (at) => day(1990, at)),
        ends: many(bytes / 26, (at) => day(2030, at)),
      }),
  ],
};

console.log("One rule on an output that is costly for it. One run each, in ms.");
console.table(
  Object.entries(COSTLY).map(([name, [validations, write]]) => {
    const contract = parseContract(`time_zone: UTC\nvalidations: ${validations}`);
    const [small, ...texts] = [100e3, 1e6, 10e6].map((size) => Buffer.from(write(size)).toString());
    cpuMs(contract, small, 3, small);
    const [one, ten] = texts.map((text) => Math.round(cpuMs(contract, text, 1, text)));
    return { case: name, "1 MB": one, "10 MB": ten };
  }),
);
