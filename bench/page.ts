// How long each route of the page's API takes over HTTP, from a real `serve` with a full store, on SQLite and on a
// PostgreSQL of its own. Usage: npm run bench:page [-- sqlite|postgres] [journal rows]
import { spawn } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addToken } from "../src/access/tokens.ts";
import { saveRecord } from "../src/healer/repairs/records.ts";
import { countNewEvents } from "../src/journal/statistics/totals.ts";
import { holdOutput } from "../src/output/held/hold.ts";
import { openStore } from "../src/store/store.ts";
import { hostOf } from "../src/store/vantage.ts";
import { query, startPostgres } from "../test/support/postgres-server.ts";
import { seedHome } from "../test/support/seed.ts";

const MAIN = join(import.meta.dirname, "../dist/cli/main.js");
const asked = process.argv.slice(2);
const EVENTS = Number(asked.find(Number) ?? 1_000_000);
const [OPERATIONS, ITEMS, REPAIRS, TRASHED] = [EVENTS / 5, EVENTS / 20, 1000, 1000];
const [ROUNDS, BATCH, TARGET_MS] = [11, 2000, 100];
const SPAN_MS = 29 * 86_400_000;

delete process.env.CLAWMEND_DATABASE_URL;
const hex = (seed) => hash("md5", String(seed));
const operationId = (at) => `${hex(at).slice(0, 20)}-${hex(at % 50).slice(0, 12)}-1`;
const timeOf = (at, count) => Math.round(Date.now() - SPAN_MS * (1 - at / count));

async function insert(store, table, count, rowOf) {
  for (let from = 0; from < count; from += BATCH) {
    const rows = Array.from({ length: Math.min(BATCH, count - from) }, (_, at) => rowOf(from + at));
    await store.insertInto(table).values(rows).execute();
  }
}

/** Of five events, three are an operation's and two a turn's. One turn in ten meets a fault. */
function eventOf(at) {
  const [work, step] = [Math.floor(at / 5), at % 5];
  if (step < 3) {
    const [action, state] = [
      ["prepare", "prepared"],
      ["attempt", "attempted"],
      ["confirm", "confirmed"],
    ][step];
    return {
      part: "effects",
      run: operationId(work),
      model: null,
      class: state,
      action,
      attempt: 1,
      detail: '{"intent":"http.send"}',
    };
  }
  const hasFault = work % 5 === 0;
  const isRetry = hasFault && step === 3;
  return {
    part: "relay",
    run: hex(hasFault ? `turn ${work}` : `turn ${work} ${step}`),
    model: `provider-${work % 3}/model-${work % 2}`,
    class: isRetry ? ["rate_limit", "overloaded", "stall"][(work % 7) % 3] : null,
    action: isRetry ? "retry" : "answer",
    attempt: hasFault && !isRetry ? 2 : 1,
    detail: '{"tokens":{"input":4000,"output":200},"elapsedMs":2400}',
  };
}

async function fill(home) {
  await using store = await openStore(home);
  const host = hostOf(store);
  await insert(store, "journal", EVENTS, (at) => ({ at: timeOf(at, EVENTS), host, ...eventOf(at) }));
  await insert(store, "operations", OPERATIONS, (at) => {
    const createdAt = timeOf(at, OPERATIONS);
    const summary = `curl -d '{"text":"The nightly build ${at} passed"}' https://api.example.test/notes`;
    return {
      id: operationId(at),
      scope: `turn:${hex(at)}`,
      task: "Post the news",
      intent: "http.send",
      target: "https://api.example.test/notes",
      payload_hash: hex(at).repeat(2),
      state: at % 100 === 0 ? "abandoned" : "confirmed",
      host: host ?? "here",
      due_at: createdAt,
      detail: JSON.stringify({
        summary,
        createdAt,
        updatedAt: createdAt,
        language: "en",
        attempts: 1,
        turn: 1,
        looks: 0,
      }),
    };
  });
  // Half of them are still open.
  await insert(store, "review_items", ITEMS, (at) => {
    const [openedAt, isOpen] = [timeOf(at, ITEMS), at % 2 === 0];
    const closedAt = isOpen ? null : openedAt + 1000;
    return {
      question: "action_send",
      subject: hex(at).slice(0, 12),
      evidence: JSON.stringify({ task: "Post the news", call: `message ${"The nightly build passed. ".repeat(8)}` }),
      host,
      language: "en",
      status: isOpen ? "open" : "rejected",
      opened_at: openedAt,
      closed_at: closedAt,
      closed_by: isOpen ? null : "anna",
      acted_at: closedAt,
    };
  });
  fillFolders(home);
  const seed = await seedHome(home);
  const hold = (name, rows) => {
    const list = (total) =>
      JSON.stringify(
        Array.from({ length: rows }, (_, id) => ({ id, note: "第二季度的预算评审", total: id % 9 ? id : total })),
      );
    const candidates = [1200, 1300].map((total) => ({ model: `model-${total}`, text: list(total), problems: [] }));
    return holdOutput(store, {
      contract: "invoice",
      run: name,
      task: name,
      language: "en",
      reason: { en: "", zh: "" },
      candidates,
    });
  };
  const [long, huge] = [await hold("long", 700), await hold("huge", 150_000)];
  await countNewEvents(store);
  return { ...seed, long, huge };
}

function fillFolders(home) {
  const words = { en: "Set gateway.mode to local", zh: "将 gateway.mode 设为 local" };
  for (let at = 0; at < REPAIRS - 2; at++) {
    const about = { finding: { detail: words }, fix: { summary: words, actions: [] }, diff: "+  mode: 1\n".repeat(20) };
    saveRecord(home, {
      version: 1,
      id: `200101-${1e8 + at}-abcd`,
      at,
      state: "kept",
      kind: "automatic",
      kept: [],
      ...about,
    });
  }
  for (let at = 0; at < TRASHED; at++) {
    const id = `20200101-${100_000 + at}-abcdef`;
    const folder = join(home, "trash", `${id}.${Date.now()}.4096.kept`);
    const files = Array.from({ length: 100 }, (_, file) => ({
      path: `/notes/${at}/${file}.md`,
      type: "file",
      bytes: 100,
    }));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "entry.json"), JSON.stringify({ version: 1, id, at, call: "rm -r notes", files }));
  }
}

function routesOf({ items, long, huge }) {
  const old = operationId(10);
  return {
    "/me, which loads the API": "/me",
    ...Object.fromEntries(
      [
        "/overview?range=24h",
        "/overview?range=30d",
        "/drill",
        "/review?status=open",
        "/review?status=closed",
        "/runs",
        "/runs?only=eventful",
        "/runs?before=1000",
        "/effects",
        "/effects?state=confirmed",
        "/effects?state=unsettled",
        "/repairs",
        "/trash",
        "/report?range=30d",
      ].map((path) => [path, path]),
    ),
    "/effects, an old page": `/effects?state=confirmed&before=${operationId(1000)}`,
    "/effects?find=": `/effects?find=${old.slice(0, 8)}`,
    "/effects/:id": `/effects/${old}`,
    "/runs/:id": `/runs/${old}`,
    "/review/:id, an effect": `/review/${items.effect_unknown}`,
    "/review/:id, an output": `/review/${items.output_doubtful}`,
    "/review/:id, 2 x 40 kB": `/review/${long}`,
    "/review/:id, 2 x 10 MB": `/review/${huge}`,
    "/review/:id/report": `/review/${items.output_invalid}/report`,
    "/protection": "/protection",
  };
}

async function measure(name, url) {
  const home = mkdtempSync(join(tmpdir(), "clawmend-bench-"));
  using _home = { [Symbol.dispose]: () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }) };
  if (url) writeFileSync(join(home, "database.url"), url);
  const routes = routesOf(await fill(home));
  // As autovacuum would have, long before a store is this full.
  if (url) await query(url, "vacuum analyze");
  const headers = { authorization: `Bearer ${addToken(home, { name: "bench", role: "decide" })}` };
  const options = { env: { HOME: home, CLAWMEND_HOME: home }, stdio: ["ignore", "pipe", "inherit"] };
  const serve = spawn(process.execPath, [MAIN, "serve", "--port", "0", "--json"], options);
  await using _serve = { [Symbol.asyncDispose]: () => serve.kill() && once(serve, "exit") };
  const origin = JSON.parse(String(await once(serve.stdout, "data"))).url;
  // This client's own start is not the server's time.
  await (await fetch(`${origin}/_clawmend/health`)).text();

  /** Of the thread that also carries the turns. Only Linux tells it. */
  const schedstat = `/proc/${serve.pid}/schedstat`;
  const cpuMs = () => (existsSync(schedstat) ? Number.parseInt(readFileSync(schedstat, "utf8"), 10) / 1e6 : Number.NaN);
  async function time(path) {
    const [start, cpu] = [performance.now(), cpuMs()];
    const response = await fetch(`${origin}/_clawmend/api${path}`, { headers });
    const body = await response.arrayBuffer();
    if (!response.ok) throw new Error(`${path}: ${response.status} ${Buffer.from(body)}`);
    return { ms: performance.now() - start, cpu: cpuMs() - cpu };
  }

  console.log(`\n${name}: ${EVENTS} journal rows, ${OPERATIONS} operations, ${ITEMS} review items\n`);
  console.log("| Route | First, ms | Median, ms | First, CPU ms | Median, CPU ms |\n|---|---|---|---|---|");
  for (const [label, path] of Object.entries(routes)) {
    const [first, later] = [await time(path), []];
    while (later.length < ROUNDS) later.push(await time(path));
    const median = (key) => later.map((one) => one[key]).sort((a, b) => a - b)[ROUNDS >> 1];
    const figures = [first.ms, median("ms"), first.cpu, median("cpu")].map((ms) => ms.toFixed(0));
    console.log(`| ${label}${median("ms") > TARGET_MS ? " (slow)" : ""} | ${figures.join(" | ")} |`);
  }
}

if (!asked.includes("postgres")) await measure("SQLite");
if (!asked.includes("sqlite")) {
  await using postgres = await startPostgres();
  await measure("PostgreSQL", await postgres.newDatabase());
}
