// What the ledger costs with a million operations stored: the plugin's hooks on a read, and each transition beside
// one bare durable SQLite commit. Usage: npm run bench -- effects [operations]
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setImmediate as nextLoop } from "node:timers/promises";
import { admit } from "../dist/effects/admit.js";
import { openLedger } from "../dist/effects/ledger.js";
import { reconcile } from "../dist/effects/reconcile.js";
import { settle } from "../dist/effects/settle.js";
import plugin from "../dist/plugin/index.js";
import { storePath } from "../dist/store/location.js";
import { thisProcess } from "../dist/system/processes.js";
import { EVERYDAY_COMMANDS } from "../test/support/everyday-commands.ts";

const STORED = Number(process.argv[2] ?? 1_000_000);
const [WARM_UP, ROUNDS] = [300, 2000];
const POST = `curl -sS -X POST https://api.example.com/v1/notes -H "Authorization: Bearer $TOKEN" -d '{"text":"The nightly build passed"}'`;
const ANSWER = `{"id":"note_1","text":"${"The nightly build passed. ".repeat(8)}"}`;
const LOOKUP = { kind: "rule", match: "https://api.example.com/*", fields: {} };

const home = mkdtempSync(join(tmpdir(), "clawmend-bench-"));
const ledger = await openLedger(home);
const samples = new Map();
let recording = false;

async function timed(name, work) {
  const start = performance.now();
  const result = await work();
  if (recording) samples.set(name, (samples.get(name) ?? []).concat(performance.now() - start));
  return result;
}

async function attempt(lookup, name = "→ attempted") {
  const id = `turn:${randomUUID()}`;
  const call = {
    scope: { id, pass: id, task: "a turn in agent:main:main", language: "en" },
    writes: [{ intent: "http.send", target: "https://api.example.com/v1/notes", payload: POST, summary: POST, lookup }],
    holder: { process: thisProcess() },
    settleMs: () => 0,
  };
  return { call, ticket: (await timed(name, () => admit(ledger, call))).permits[0].ticket };
}

const end = (ticket, is) => settle(ledger, ticket, { outcome: { is, reason: "timed out" }, result: { text: ANSWER } });

/** Copies one real operation and its history under random ids, as years of use would leave them. */
async function fill() {
  await end((await attempt()).ticket, "confirmed");
  using database = new DatabaseSync(storePath(home));
  database.exec(`pragma cache_size = -1000000;
    with recursive n(i) as (select 1 union all select i + 1 from n where i < ${STORED})
    insert into operations (id, scope, task, intent, target, payload_hash, state, host, due_at, detail, result)
    select lower(hex(randomblob(10))) || substr(id, 21), scope, task, intent, target, payload_hash, state, host,
      due_at - ${STORED} + i, detail, result from n, operations where seq = 1;
    insert into journal (at, part, run, class, action, attempt, detail)
    select j.at, j.part, o.id, j.class, j.action, j.attempt, j.detail
    from operations o cross join journal j where o.seq > 1 and j.id <= 3;
    pragma wal_checkpoint(truncate)`);
}

async function transitions() {
  using bare = new DatabaseSync(join(home, "bare.sqlite"));
  bare.exec("pragma journal_mode = wal; pragma synchronous = full; create table t (id integer primary key, body text)");
  const insert = bare.prepare("insert into t (body) values (?)");
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    recording = round >= WARM_UP;
    await timed("bare commit", () => insert.run(ANSWER));
    const sound = await attempt();
    await timed("→ confirmed", () => end(sound.ticket, "confirmed"));

    const refused = await attempt();
    await timed("→ confirmed_absent", () => end(refused.ticket, "absent"));
    const { permits } = await timed("→ attempted, again", () => admit(ledger, refused.call));
    await timed("→ unknown, with its review item", () => end(permits[0].ticket, "unknown"));

    const lost = await attempt(LOOKUP);
    await timed("→ unknown", () => end(lost.ticket, "unknown"));
    const [asked, answered] = [Promise.withResolvers(), Promise.withResolvers()];
    const look = () => asked.resolve() ?? answered.promise;
    let looked = null;
    await timed("→ reconciling", () => {
      looked = reconcile(ledger, lost.ticket.id, { look });
      return asked.promise;
    });
    await timed("→ confirmed, by a look-up", () => answered.resolve({ is: "present", receipt: "note_1" }) ?? looked);
    await nextLoop();
  }
}

/** The built plugin, in a host that only hands it events. */
async function reads() {
  const hooks = {};
  const nothing = () => {};
  plugin.register({
    pluginConfig: { home },
    logger: console,
    on: (name, handler) => Object.assign(hooks, { [name]: handler }),
    registerCommand: nothing,
    registerCli: nothing,
    registerService: nothing,
    lifecycle: { registerRuntimeLifecycle: nothing },
    runtime: {
      config: { current: () => ({}) },
      state: { resolveStateDir: () => home },
      agent: { session: { getSessionEntry: () => ({ spawnedCwd: join(`${home}-workspace`, "project") }) } },
    },
  });
  const context = { runId: "r", agentId: "main", sessionKey: "agent:main:main" };
  const call = (name, toolName, params) =>
    timed(name, async () => {
      const event = { toolName, toolCallId: "c", params };
      if (await hooks.before_tool_call(event, context)) throw new Error(`Held: ${JSON.stringify(params)}`);
      hooks.after_tool_call({ ...event, result: { details: { status: "completed", exitCode: 0 } } }, context);
    });
  recording = true;
  for (const command of EVERYDAY_COMMANDS) await call("everyday command, first pass", "exec", { command });
  const heredoc = `cat > notes.md <<'END'\n${"A line of notes, with `code` and $signs.\n".repeat(2500)}END`;
  for (let round = 0; round < 10; round++) {
    for (const command of EVERYDAY_COMMANDS) await call("everyday command", "exec", { command });
    for (let calls = 0; calls < 20; calls++) {
      await call("read tool", "read", { path: "notes.md" });
      await call("MCP read", "github__list_issues", { repo: "a/b" });
      await call("100 KB here-document", "exec", { command: heredoc });
    }
  }
}

function report(title, baseline) {
  const mean = (times) => times.reduce((sum, time) => sum + time) / times.length;
  const at = (times, share) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)];
  const base = samples.get(baseline);
  const rows = [...samples].map(([name, times]) => {
    const ratios = base && {
      "median ×": +(at(times, 0.5) / at(base, 0.5)).toFixed(2),
      "mean ×": +(mean(times) / mean(base)).toFixed(2),
    };
    const ms = (time) => +time.toFixed(3);
    return [
      name,
      { "median ms": ms(at(times, 0.5)), "mean ms": ms(mean(times)), "p99 ms": ms(at(times, 0.99)), ...ratios },
    ];
  });
  console.log(`\n${title}`);
  console.table(Object.fromEntries(rows));
  samples.clear();
}

try {
  await fill();
  console.log(`${STORED} operations stored, in ${(statSync(storePath(home)).size / 1e9).toFixed(2)} GB.`);
  await reads();
  report("Both hooks on a read. Target: under 0.5 ms.");
  await transitions();
  report("One transition. Target: under 2x the bare commit.", "bare commit");
} finally {
  await ledger.store.destroy();
  rmSync(home, { recursive: true });
}
