import { hash } from "node:crypto";
import { once } from "node:events";
import { lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { loadConfig } from "../../src/config/load.ts";
import { answer } from "../../src/decisions/answer.ts";
import { admit } from "../../src/effects/admit.ts";
import { change } from "../../src/effects/change.ts";
import { atomically, openLedger } from "../../src/effects/ledger.ts";
import { scopeOfKey } from "../../src/effects/operation.ts";
import { reconcile } from "../../src/effects/reconcile.ts";
import { readOperation } from "../../src/effects/rows.ts";
import { admitAction } from "../../src/effects/sensitive/admit.ts";
import { settle, withOperation } from "../../src/effects/settle.ts";
import { keep } from "../../src/effects/trash/keep.ts";
import { applyActions } from "../../src/healer/actions/apply.ts";
import { configDiff, previewFix } from "../../src/healer/config/diff.ts";
import { examine } from "../../src/healer/patient.ts";
import { openDesk } from "../../src/healer/repairs/desk.ts";
import { createKeeper, noteAftermath } from "../../src/healer/repairs/keeper.ts";
import { newId, newRecord, saveRecord } from "../../src/healer/repairs/records.ts";
import { createJournal, writeEvent } from "../../src/journal/journal.ts";
import { findInstall } from "../../src/openclaw/install.ts";
import { holdOutput } from "../../src/output/held/hold.ts";
import { thisProcess } from "../../src/system/processes.ts";
import { check } from "./contracts.ts";

const HOUR_MS = 3_600_000;
export const SECRET = "sk-proj-Zx81kQ4mT7vB2nR9cL5wY3hJ6dF0gA8s";
export const HOSTILE = `<img src=x onerror="alert(1)"><script>alert(2)</script>`;

const INVOICE = `validations:
  - field: client
  - field: total
    rules:
      - { type: numeric_range, min: 0, max: 5000 }
`;
const MEETING = `validations:
  - field: subject
    labels: [主题]
  - field: room
    labels: [地点]
`;

/**
 * Fills a home through the parts' own functions. Its OpenClaw is the config in `HOME/.openclaw`, so run clawmend with
 * `HOME` set to it. Returns the open items' ids by question, and where to see what a decision did.
 */
export async function seedHome(home) {
  await using ledger = await openLedger(home);
  await seedTraffic(ledger.store);
  const effects = await seedEffects(ledger, home);
  const actions = await seedActions(ledger, home);
  const outputs = await seedOutputs(ledger, home);
  const repairs = await seedRepairs(home);
  const items = { ...effects.items, ...actions.items, ...outputs.items, ...repairs.items };
  return { ...effects, ...actions, ...outputs, ...repairs, items };
}

const hex = (name) => hash("md5", String(name));

function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o600 });
  return file;
}

async function seedTraffic(store) {
  const journal = createJournal({ get: async () => store }, console.error);
  const models = ["openai/gpt-5.2", "deepseek/deepseek-chat", "ollama/qwen3:32b"];
  const faults = ["rate_limit", "overloaded", "stall", "connection_lost", "rate_limit"];
  const start = Date.now() - 720 * HOUR_MS;
  for (let turn = 0; turn < 1400; turn++) {
    // Unevenly, so that the charts have a shape.
    const at = Math.round(start + ((turn + 25 * Math.sin(turn / 31) ** 2) / 1426) * 720 * HOUR_MS);
    const record = (action, attempt, more) =>
      journal.record({ at, part: "relay", run: hex(turn), model: models[(turn % 4) % 3], action, attempt, ...more });
    const detail = { tokens: { input: 2000 + (turn % 13) * 300, output: 150 }, elapsedMs: 2400 };
    const fault = turn % 7 === 0 || (turn > 900 && turn < 930) ? faults[turn % 5] : undefined;
    if (fault) record("retry", 1, { class: fault, delayMs: 1000, detail });
    if (turn % 23 === 0) record("repair", 1, { class: "tool_call_as_text", detail: { repairs: ["leaked_call"] } });
    if (fault && turn % 40 === 0) record("give_up", 2, { class: fault, detail });
    else record("answer", fault ? 2 : 1, { detail });
  }
  await journal.flush();
}

async function seedEffects(ledger, home) {
  const scopeOf = (key, task, language = "en") => ({ id: scopeOfKey(key), callerKey: key, task, language });
  const post = (target, text, more) => ({
    intent: "http.send",
    target,
    payload: text,
    summary: `curl -H 'Authorization: Bearer ${SECRET}' -d '${text}' ${target}`,
    ...more,
  });
  const call = (scope, one, pass = "first") =>
    admit(ledger, { scope: { ...scope, pass }, writes: [one], holder: { process: thisProcess() }, settleMs: () => 0 });
  async function send(scope, one, outcome, text = "") {
    const [{ ticket }] = (await call(scope, one)).permits;
    return settle(ledger, ticket, { outcome, result: { text } });
  }
  const itemOf = async ({ id }) => (await readOperation(ledger.store, id)).review.id;
  const lost = { is: "unknown", reason: "the connection was lost after the request was sent" };

  for (let day = 1; day <= 6; day++) {
    const scope = scopeOf(`digest-${day}`, day % 2 ? "Post the daily digest" : "发送每日简报", day % 2 ? "en" : "zh");
    const digest = post("https://hooks.example.test/digest", `Digest ${day}`);
    await send(scope, digest, { is: "confirmed", receipt: `msg_${100 + day}` }, `{"id":"msg_${100 + day}"}`);
    if (day % 3 === 0) await call(scope, digest, "second");
  }
  const stale = await send(
    scopeOf("ticket-7", "Open a ticket"),
    post("https://desk.example.test/tickets", "Down"),
    lost,
  );
  await answer(ledger, { id: await itemOf(stale), verdict: "rejected", by: "anna" }, home);

  // Its look-up is unsure until `receiptFile` exists.
  const receiptFile = join(home, "receipt.txt");
  write(join(home, "look-up.cjs"), `console.log(require("fs").readFileSync("receipt.txt", "utf8"))`);
  const lookup = { kind: "command", command: `"${process.execPath}" --no-warnings look-up.cjs`, cwd: home, env: {} };
  const payment = post("https://pay.example.test/v1/transfers", "amount=1200&to=acme", { lookup });
  const unknown = await send(scopeOf("pay-acme-march", "Pay Acme's March invoice"), payment, lost);
  await reconcile(ledger, unknown.id, { look: async () => ({ is: "unsure", reason: "the service answered 503" }) });
  // Or `serve` would look again by itself, in the middle of a test.
  const later = { set: { dueAt: ledger.now() + HOUR_MS } };
  await withOperation(ledger, unknown.id, (locked, operation) => change(locked, operation, later));

  const chat = { id: "turn:notice", task: "通知团队本周五停机维护", language: "zh" };
  const group = "https://open.example.test/bot/send";
  await send(chat, post(group, "本周五 22:00 停机维护"), { is: "confirmed" });
  const [reworded] = (await call(chat, post(group, "提醒：周五晚十点停机维护"), "second")).decisions;

  const turn = { id: "turn:release", task: "Announce the release", language: "en" };
  const news = post("https://blog.example.test/posts", "Version 2 is out", { lookup });
  const absent = await send(turn, news, lost);
  await call(turn, news, "second");
  await reconcile(ledger, absent.id, { look: async () => ({ is: "absent" }) });

  const items = {
    effect_unknown: await itemOf(unknown),
    effect_reworded: await itemOf(reworded.operation),
    effect_absent: await itemOf(absent),
  };
  return { items, receiptFile, unknownKey: "pay-acme-march" };
}

async function seedActions(ledger, home) {
  async function hold(kind, language, evidence) {
    const footprint = { roots: [], files: 214, bytes: 1_800_000_000, isCut: false };
    const action = { kind, call: hex(evidence.call), aim: hex(evidence.task), footprint, evidence };
    const scope = { id: `turn:${action.aim}`, pass: "first", task: evidence.task, language };
    return (await admitAction(ledger, action, scope)).held.item;
  }
  const old = await hold("delete", "en", { task: "Tidy up", call: "rm -r ~/Videos/raw", files: "~/Videos/raw/" });
  await answer(ledger, { id: old, verdict: "approved", by: "anna" }, home);
  const items = {
    action_delete: await hold("delete", "en", {
      task: "Free some disk space",
      call: "rm -rf ~/Documents/archive",
      reason: "it deletes more than 10 MB",
      size: "214 files, 1.8 GB",
      files: "~/Documents/archive/ (214 files, 1.8 GB)\n~/Documents/archive/2025 合同.pdf (48 MB)\n… and 212 more",
    }),
    action_send: await hold("send", "zh", {
      task: "把报价单发给客户",
      effect: "message.send telegram:5501",
      call: `message 王先生，报价单见附件 ${HOSTILE}`,
      reason: "对外发送需要你的批准",
    }),
  };

  const trashedFile = write(join(home, "notes", "会议纪要.md"), "# 会议纪要\n");
  const needed = [{ path: trashedFile, stats: lstatSync(trashedFile) }];
  const about = { cause: "delete", task: "Tidy the notes", call: "rm notes/会议纪要.md" };
  const { id, at } = await keep(home, { ...about, needed, extra: [], roomBytes: 1e9, deadline: Infinity });
  rmSync(trashedFile);
  const kept = { at, part: "guard", run: id, class: "delete", action: "keep", detail: { files: 1, bytes: 15 } };
  await atomically(ledger, ({ store }) => writeEvent(store, kept));
  return { items, trashEntry: id, trashedFile };
}

async function seedOutputs(ledger, home) {
  const { store } = ledger;
  const contracts = { invoice: INVOICE, meeting: MEETING };
  for (const [name, text] of Object.entries(contracts)) write(join(home, "contracts", `${name}.yaml`), text);
  async function hold(contract, task, language, reason, texts) {
    const run = hex(task);
    const models = ["deepseek/deepseek-chat", "ollama/qwen3:32b"];
    const candidates = texts.map((text, at) => ({
      model: models[at],
      text,
      problems: check(contracts[contract], text).problems,
    }));
    const item = await holdOutput(store, { contract, run, task, language, reason, candidates });
    const event = {
      at: Date.now(),
      part: "relay",
      run,
      model: models[0],
      class: "invalid_output",
      detail: { contract },
    };
    await writeEvent(store, { ...event, action: "reject", attempt: 1 });
    await writeEvent(store, { ...event, action: "correct", attempt: 1 });
    await writeEvent(store, { ...event, action: "review", attempt: 2, detail: { contract, item } });
    return item;
  }
  const spent = { en: "its tries ran out", zh: "重试次数已用完" };
  const differ = { en: "a second model answered otherwise", zh: "另一个模型给出了不同的回答" };
  const old = await hold("invoice", "Draft February's invoice", "en", differ, [
    '{"client":"Acme","total":900}',
    '{"client":"Acme","total":990}',
  ]);
  await answer(ledger, { id: old, verdict: "approved", by: "li wei", pick: 2 }, home);
  const items = {
    output_invalid: await hold("invoice", "Draft March's invoice", "en", spent, [
      JSON.stringify({ client: "Acme Ltd", total: 12000, note: "Due in 30 days", api_key: SECRET }),
      JSON.stringify(
        { client: "Acme Ltd", total: -1200, memo: HOSTILE, note: "Due in 14 days", api_key: SECRET },
        null,
        4,
      ),
    ]),
    output_doubtful: await hold("meeting", "安排预算评审会", "zh", differ, [
      "主题：第二季度预算评审\n时间：3 月 12 日下午两点\n地点：富士会议室\n请各位提前阅读财务报告。",
      "主题：第二季度预算评审\n时间：3 月 12 日下午四点\n地点：富士会议室\n请各位提前阅读销售报告。",
    ]),
  };
  return { items, closedOutput: old };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function seedRepairs(home) {
  const env = { HOME: home };
  const ward = { home, install: findInstall(undefined, env), settings: loadConfig(home).healer, env };
  const port = await freePort();
  const configFile = write(
    ward.install.configFile,
    `// 我的配置
{
  gateway: {
    port: ${port},
    remote: { url: "ws://127.0.0.1:${port}" },
    auth: { mode: "token", token: "${SECRET}" },
  },
  agents: {
    defaults: {
      timeoutSeconds: 30,
    },
  },
  logging: {
    file: ${JSON.stringify(join(home, "openclaw.log"))},
    level: "inof",
  },
}
`,
  );
  await using desk = openDesk(ward);
  const setting = (path, value) => ({
    summary: { en: `Set ${path} to ${value}`, zh: `将 ${path} 设为 ${value}` },
    actions: [{ do: "config.set", path: path.split("."), value }],
  });
  const fault = (name, subject, en, zh) => ({ case: name, category: "config", subject, detail: { en, zh } });

  const silent = fault("gateway-frozen", "gateway", "The gateway has not answered for 20 s.", "网关已 20 秒没有响应。");
  const restart = { summary: { en: "Restart the gateway", zh: "重启网关" }, actions: [{ do: "gateway.restart" }] };
  const failed = newRecord(ward, newId(), { finding: silent, fix: restart, kind: "automatic" });
  Object.assign(failed, { state: "rolled_back", failure: { en: "it did not help", zh: "未能解决问题" } });
  saveRecord(home, failed);

  const slip = fault(
    "config-bad-value",
    "logging.level",
    'logging.level cannot be "inof".',
    'logging.level 不能是 "inof"。',
  );
  const made = newRecord(ward, newId(), { finding: slip, fix: setting("logging.level", "info"), kind: "automatic" });
  const texts = () => new Map([[configFile, readFileSync(configFile, "utf8")]]);
  const before = texts();
  {
    await using keeper = createKeeper(home, made);
    await applyActions(ward, made.fix.actions, keeper);
  }
  noteAftermath(home, made);
  saveRecord(home, Object.assign(made, { state: "kept", diff: configDiff(before, texts()) }));
  await desk.journal([failed, made]);

  const offer = (finding, fix) => ({ finding, fix, diff: previewFix(examine(ward), fix.actions) });
  const noMode = fault(
    "config-gateway-mode",
    "gateway.mode",
    "The gateway does not start without gateway.mode.",
    "缺少 gateway.mode，网关无法启动。",
  );
  const needsOwner = { en: "This machine may be meant as a client.", zh: "本机也可能只是客户端。" };
  const slow = fault("unexplained", "symptom", "Long tasks end before they are done.", "长任务尚未完成就中断了。");
  const items = {
    repair_offered: await desk.ask(offer(noMode, { ...setting("gateway.mode", "local"), needsOwner }), "en"),
    repair_plan: await desk.ask(
      offer(slow, setting("agents.defaults.timeoutSeconds", 600)),
      "zh",
      "日志显示任务都在 30 秒时被终止。",
    ),
  };
  return { items, configFile, repair: made.id };
}
