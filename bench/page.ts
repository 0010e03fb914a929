// How long each route of the page's API takes over HTTP, from a real `serve` with a full store, on SQLite and on a
// PostgreSQL of its own. Usage: npm run bench -- page [sqlite|postgres] [journal rows]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addToken } from "../src/access/tokens.ts";
import { query, startPostgres } from "../test/support/postgres-server.ts";
import { fill, operationId } from "./support/full-home.ts";

const MAIN = join(import.meta.dirname, "../dist/cli/main.js");
const asked = process.argv.slice(2);
const EVENTS = Number(asked.find(Number) ?? 1_000_000);
const [OPERATIONS, ITEMS] = [EVENTS / 5, EVENTS / 20];
const [ROUNDS, TARGET_MS] = [11, 100];

delete process.env.CLAWMEND_DATABASE_URL;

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
  const routes = routesOf(await fill(home, EVENTS));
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
