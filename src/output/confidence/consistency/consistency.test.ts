import { expect, test } from "vitest";
import { checkOutput } from "../../contracts/check.ts";
import { parseContract } from "../../contracts/load.ts";
import { consistencyOf } from "./consistency.ts";

const contract = parseContract("confidence: true", "any.yaml");
const now = Date.UTC(2027, 0, 4);
const read = (text) =>
  consistencyOf({ text, ...checkOutput(contract, text, { now }), notation: { timeZone: "UTC" }, now });
const table = (...rows) => [rows[0], "---|---", ...rows.slice(1)].map((row) => `|${row}|`).join("\n");

test.for([
  ["Budget: $5,000\nOwner: Li\nBudget: $6,000", "budget is given as both"],
  ["We meet on Tuesday, January 4, 2027.", "is a Monday"],
  ["会议定于2027年1月4日（周三）下午3点。", "is a Monday"],
  ["The trial runs from 2027-03-10 to 2027-03-01.", "ends before it starts"],
  ["活动时间：2027年3月10日至2027年2月1日", "ends before it starts"],
  ["The meeting is from 4 PM to 2 PM.", "ends before it starts"],
  ["Date: 2027-03-08\nWeekday: Friday", "is a Monday"],
  ["The total is $500. However, the total is $700.", "and also $700"],
  ["会议时间为14:00。请准时。会议时间为16:00。", "and also 16:00"],
  ["Workshop: 15:00–14:00", "ends before it starts"],
  ['{"start_date": "2027-05-02", "end_date": "2027-05-01"}', "ends before it starts"],
  [table("Item|Cost", "Hotel|$1,200", "Train|$300", "**Total**|**$1,600**"), "add up to 1500"],
  [`${table("项目|金额", "住宿|1200元", "交通|300元")}\n\n合计：1400元`, "add up to 1500"],
  ["- Hotel: $120\n- Train: $80\n\nTotal: $210", "add up to 200"],
  ['{"items": [{"amount": 0.1}, {"amount": 0.2}], "total_amount": 3}', "add up to 0.3"],
  ["金额：¥12,000.00（大写：壹万贰仟伍佰元整）", "not the same amount"],
  ["大写：人民币叁佰元整\n小写：3000元", "not the same amount"],
  ["So the cost is 120 + 80 = 210.", "makes 200"],
  ["- 3 × $1,200 + $50 = $3,600", "makes 3650"],
  ["共计12×5=70元", "makes 60"],
])("%j contradicts itself", ([text, explanation]) => {
  const { consistency, contradictions } = read(text);
  expect(contradictions.map(({ en }) => en)).toEqual([expect.stringContaining(explanation)]);
  expect(consistency).toBeLessThan(0.8);
});

test.for([
  "Budget: $5,000\nOwner: Li\nBudget: 5000 dollars",
  "## Design\nDue: 2027-02-01\n## Build\nDue: 2027-03-01",
  "Task: a\nDue: 2027-02-01\nTask: b\nDue: 2027-03-01",
  "We meet on Monday, January 4, 2027, and again on Friday, March 3.",
  "The meeting was moved from 2027-03-10 to 2027-03-01.",
  "Closed December 28 – January 3. Night shift 22:00–06:00, office 9:00–5:00.",
  table("Item|Cost", "Hotel|1200", "Train|300", "Subtotal|1500", "Discount|100", "Tax|140", "Total|1540"),
  table("Item|Qty|Price|Amount", "Pen|2|5|10", "Ink|1|20|20", "Total|3||30"),
  table("Region|Share|Growth", "A|33%|4%", "B|33%|9%", "C|33%|1%", "Total|100%|5%"),
  table("项目|金额", "收入|100", "其中：线上|40", "补贴|20", "合计|120"),
  "- Quantity: 3\n- Price: 100\n- Total: 300",
  "Invoice: 1024\nRoom: 12\nTotal: $300",
  "- Travel: $100\n  - Train: $60\n  - Taxi: $40\n- Food: $50\n- Total: $150",
  '{"items": [{"amount": 10}, {"amount": 20}], "tax": 3, "total": 33}',
  "金额：¥12,500.00（大写：壹万贰仟伍佰元整）",
  "10 / 3 = 3.33, 2 + 3 × 4 = 14, (1 + 2) × 3 + 1 = 10, 3 + 4 = 2 + 5, 200 × 15% = 30, 100 + 10% = 110, 30 / 120 = 25%",
  "The total is $500. With tax, the total is $550.",
  "Revenue: $500\nCosts: $300\nTotal: $200",
  table("Month|Revenue|Customers", "Jan|100|40", "Feb|120|45", "Total|220|52"),
  "1920 x 1080 = 2.07 MP, and 2 x 30 = 1 hour",
  "The draft says 2 + 2 = 5, which is wrong.",
  "```js\nassert(1 + 1 = 3)\n```",
])("%j is sound", (text) => expect(read(text)).toEqual({ consistency: 1, contradictions: [] }));
