import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inOrder } from "../../src/drill/provider.ts";

export const BIG = "mock/plan-32b:cloud";
export const SMALL = "mock/plan-14b:cloud";
export const STUBBORN = "mock/plan-stubborn:cloud";
export const ELSEWHERE = "messages/plan:cloud";
export const CHATTY = "mock/plan-chatty:cloud";
export const WRITER = "mock/plan-writer:cloud";
export const TASK = "Plan our wiki: one small server, 12 months at 100 a month.";

const planOf = (deployment, database, budget = "1,200", owner = "Platform team") => ({
  text: `# Wiki plan\n\n- Owner: ${owner}\n- Deployment: ${deployment}\n- Database: ${database}\n- Budget: ${budget}`,
});
export const RIGHT_PLAN = planOf("Docker Compose", "SQLite");
const WRONG_PLAN = planOf("K8s", "MongoDB");

const RULES = `
validations:
  - field: deployment
    rules: [{ type: allowed_values, values: [Docker Compose] }]
  - field: database
    rules: [{ type: allowed_values, values: [SQLite] }]
  - field: budget
    rules: [{ type: cross_check, prompt: "Work out the budget again. Reply with the number only." }]
`;

export function writeContracts(home) {
  mkdirSync(join(home, "contracts"));
  const strategy = `model_strategy: { fallbacks: [{ model: "${SMALL}", condition: "retries >= 3", fields_only: true }] }`;
  writeFileSync(join(home, "contracts/plan.yaml"), `when: { agent: main, model: "${BIG}" }${RULES}${strategy}`);
  writeFileSync(join(home, "contracts/chat.yaml"), `when: { model: "${CHATTY}" }${RULES}`);
  const onWrite = `when: { model: "${WRITER}", tool: write }\nargument: content`;
  writeFileSync(join(home, "contracts/file.yaml"), onWrite + RULES);
  writeFileSync(join(home, "contracts/nightly.yaml"), `when: { job: "nightly plan*" }${RULES}`);
}

/** Each model works out the budget rightly when it is asked for that alone. */
function planner(...plans) {
  const next = inOrder(...plans);
  let written = 0;
  return (exchange) => (exchange.text.includes("Work out the budget") ? { text: "¥1200" } : next(exchange, written++));
}

/** Writes a wrong plan to the file that its task names, and ends once a tool has answered. */
function writer({ text, body }) {
  const result = body.messages.findLast(({ role }) => role === "tool");
  if (result && !JSON.stringify(result).includes("automatic check")) return { text: "Finished." };
  const [path] = /\w+-plan\.md/.exec(text);
  return { call: { name: "write", argumentsText: JSON.stringify({ path, content: WRONG_PLAN.text }) } };
}

export function planScripts() {
  return {
    [BIG]: planner(WRONG_PLAN, planOf("Docker Compose", "SQLite", "12,000"), WRONG_PLAN),
    [SMALL]: planner(planOf("Docker Compose", "SQLite", "1,200", "Somebody else")),
    [STUBBORN]: planner(WRONG_PLAN),
    [CHATTY]: planner(WRONG_PLAN),
    [WRITER]: writer,
    [ELSEWHERE]: planner(RIGHT_PLAN),
  };
}
