// A simulation: a scripted model errs in 18% of its reports, and the real relay stands between it and the client.
// What is delivered is compared with the known right report, not judged by the contract. Arguments: [tasks] [seed].
import { hash } from "node:crypto";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { relayOrigin } from "../dist/config/routes.js";
import { configSchema } from "../dist/config/schema.js";
import { ask } from "../dist/drill/ask.js";
import { startProvider } from "../dist/drill/provider.js";
import { startRelay } from "../dist/relay/server.js";

const [tasks = 5000, seed = 1] = process.argv.slice(2).map(Number);
const ERROR_RATE = 0.18;
const CLIENTS = 50;
const chance = (...keys) => Number.parseInt(hash("md5", `${seed} ${keys}`).slice(0, 8), 16) / 2 ** 32;

function reportOf(task) {
  const items = ["Hosting", "Model calls", "Storage"].map((name) => ({
    name,
    amount: Math.round(1000 + chance(task, name) * 900_000) / 100,
  }));
  const total_amount = Math.round(items.reduce((sum, { amount }) => sum + amount, 0) * 100) / 100;
  return { report_date: "2027-01-29", currency: "CNY", items, total_amount };
}

const changed = (change) => (report) => JSON.stringify({ ...report, ...change(report) });
const MISTAKES = [
  changed(({ total_amount }) => ({ total_amount: total_amount * 10 })),
  changed(({ total_amount }) => ({ total_amount: total_amount + 1 })),
  // The total agrees with the slip, so only the source can show it.
  changed(({ items: [first, ...rest], total_amount }) => ({
    items: [{ ...first, amount: first.amount + 100 }, ...rest],
    total_amount: Math.round(total_amount * 100 + 10_000) / 100,
  })),
  // So it does with a row left out, which only the cross-check can show.
  changed(({ items: [first, ...rest], total_amount }) => ({
    items: rest,
    total_amount: Math.round((total_amount - first.amount) * 100) / 100,
  })),
  changed(() => ({ report_date: "2027-01-30" })),
  changed(() => ({ report_date: "2017-01-27" })),
  changed(() => ({ total_amount: undefined })),
  (report) => JSON.stringify(report).slice(0, -30),
  () => "The report is attached.",
];

/** `stubborn` is how often a model that erred errs again when it is corrected. The cross-check errs as often as any answer. */
function modelThat(stubborn) {
  const asked = new Map();
  return ({ text, model }) => {
    const task = Number(/Task (\d+)/.exec(text)[1]);
    const turn = asked.get(task) ?? 0;
    asked.set(task, turn + 1);
    const [report, luck] = [reportOf(task), chance(task, turn, "errs")];
    if (text.includes("Work out the total")) return { text: String(report.total_amount + (luck < ERROR_RATE ? 7 : 0)) };
    const rate = model === "qwen-32b" && text.includes("automatic check") ? stubborn : ERROR_RATE;
    const mistake = MISTAKES[Math.floor(chance(task, turn, "how") * MISTAKES.length)];
    return { text: luck < rate ? mistake(report) : JSON.stringify(report) };
  };
}

async function run(name, { stubborn, relayed, fallbacks }) {
  const home = mkdtempSync(join(tmpdir(), "clawmend-bench-"));
  const contract = join(home, "contracts/financial-report.yaml");
  cpSync(join(import.meta.dirname, "../examples"), join(home, "contracts"), { recursive: true });
  const written = readFileSync(contract, "utf8").replace("job: monthly-costs", "model: qwen-32b");
  writeFileSync(contract, fallbacks ? written : written.slice(0, written.indexOf("model_strategy")));
  const provider = await startProvider(modelThat(stubborn));
  const [config, upstream] = [configSchema.parse({}), new URL(provider.origin)];
  const relay = await startRelay({ home, port: 0, config: () => config, upstream, warn: console.error });

  const counts = { right: 0, wrong: 0, held: 0 };
  async function client(first) {
    for (let task = first; task < tasks; task += CLIENTS) {
      const report = reportOf(task);
      const costs = report.items.map(({ name, amount }) => `${name} ¥${amount.toLocaleString("en")}`).join("; ");
      const body = {
        tools: undefined,
        messages: [{ role: "user", content: `Task ${task}. Report the costs: ${costs}.` }],
      };
      const origin = relayed ? relayOrigin(relay.port) : provider.origin;
      const { status, text } = await ask(origin, { protocol: "chat", model: "qwen-32b", stream: false, body });
      if (status !== 200 && status !== 422) throw new Error(text);
      const delivered = status === 200 && JSON.parse(text).choices[0].message.content;
      counts[delivered ? (delivered === JSON.stringify(report) ? "right" : "wrong") : "held"]++;
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, (_, first) => client(first)));
  await Promise.all([relay.close(), provider.stop()]);
  rmSync(home, { recursive: true });
  if (relayed && counts.wrong > 0) process.exitCode = 1;
  const share = (count) => `${((100 * count) / tasks).toFixed(2)}%`;
  const requests = (provider.exchanges.length / tasks).toFixed(2);
  return {
    name,
    right: share(counts.right),
    "wrong, delivered": counts.wrong,
    "in review": share(counts.held),
    requests,
  };
}

console.log(`Simulation: ${tasks} tasks, seed ${seed}`);
console.table([
  await run("direct", { stubborn: ERROR_RATE }),
  await run("one model", { stubborn: ERROR_RATE, relayed: true }),
  await run("two fallbacks", { stubborn: ERROR_RATE, relayed: true, fallbacks: true }),
  await run("one stubborn model", { stubborn: 0.7, relayed: true }),
  await run("stubborn, two fallbacks", { stubborn: 0.7, relayed: true, fallbacks: true }),
]);
