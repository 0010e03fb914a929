// Resident memory and CPU of `serve` and `watch` at rest, as users start them, beside an idle `node:http` server. Then
// the memory of 1,000 different conversations at once, beside a bare pipe. It reads /proc, so it needs Linux.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Agent, request } from "undici";
import { addToken } from "../src/access/tokens.ts";
import { WIRES } from "../src/drill/wire/wires.ts";
import { raiseAlert } from "../src/review/notify/alerts.ts";
import { startPostgres } from "../test/support/postgres-server.ts";
import { replyWrites, requestsOf, USUAL } from "./cpu/workload.ts";

const ROOT = join(import.meta.dirname, "..");
const { values: options } = parseArgs({
  options: {
    part: { type: "string", multiple: true, default: ["rest", "streams"] },
    home: { type: "string", multiple: true, default: ["empty", "configured", "PostgreSQL"] },
    seconds: { type: "string", default: "30" },
    turns: { type: "string", default: "100" },
    streams: { type: "string", default: "1000" },
    kilobytes: { type: "string", default: "60" },
    long: { type: "string", default: "5000" },
    main: { type: "string", default: join(ROOT, "dist/cli/main.js") },
  },
});
const QUIET_MS = Number(options.seconds) * 1000;
const LOAD = { ...USUAL, protocol: "chat", pace: "burst" };
const nextBody = requestsOf({ ...LOAD, kilobytes: Number(options.kilobytes), repeats: false });
const FRAMES = replyWrites(LOAD);
const LONG_FRAMES = replyWrites({ ...LOAD, events: Number(options.long) });
const dispatcher = new Agent();
const scratch = mkdtempSync(join(tmpdir(), "clawmend-bench-"));
const children = [];

function start(args, env = {}) {
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  children.push(child);
  return new Promise((resolve, reject) => {
    child.stdout.once("data", (said) => resolve({ pid: child.pid, origin: /http:\/\/[\d.:]+/.exec(said)?.[0] }));
    child.once("exit", () => reject(new Error(`Ended at its start: ${args.join(" ")}`)));
  });
}

const megabytes = ({ pid }, field = "VmRSS") =>
  Math.round(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 102.4) / 10;
const cpuMs = ({ pid }) =>
  readdirSync(`/proc/${pid}/task`)
    .map((thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"), 10) / 1e6)
    .reduce((sum, ms) => sum + ms);

async function listen(handle) {
  const server = createServer(handle).listen({ port: 0, host: "127.0.0.1", backlog: 4096 });
  await once(server.unref(), "listening");
  return server.address().port;
}

/** A long reply comes at once, and any other is held open halfway until `release`. It also takes notifications. */
let held = Promise.resolve();
const provider = `http://127.0.0.1:${await listen(({ socket, headers }, response) => {
  socket.unref();
  response.req.resume().on("end", async () => {
    response.writeHead(200, { "content-type": WIRES.chat.contentType });
    const frames = headers["x-long"] ? LONG_FRAMES : FRAMES;
    response.write(Buffer.concat(frames.slice(0, -100)));
    await held;
    response.end(Buffer.concat(frames.slice(-100)));
  });
})}`;

function ask({ origin }, more = {}) {
  const traceparent = `00-${crypto.randomUUID().replaceAll("-", "")}-00f067aa0ba902b7-01`;
  const headers = { "content-type": "application/json", traceparent, ...more };
  return request(origin + WIRES.chat.path, { method: "POST", headers, body: nextBody(), dispatcher });
}

async function readWhole({ body }, frames = FRAMES) {
  if (!Buffer.concat(frames).equals(await body.bytes())) throw new Error("A reply did not arrive as it was sent");
}

function makeHome(name, files) {
  const home = join(scratch, name);
  for (const [path, text] of Object.entries({ "config.yaml": "", ...files })) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  return { HOME: home, CLAWMEND_HOME: home };
}

const serve = (env) => start([options.main, "serve", "--port", "0", "--upstream", `${provider}/v1`], env);

/** `serve`, and `watch` beside a simulated gateway that serves. */
async function startHome(name, databaseUrl) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  probe.close();
  const settings = {
    relay: { error_rules: [{ match: "quota of \\d+", verdict: "switch" }] },
    notifications: [{ type: "webhook", url: provider, secret: `whsec_${"abcd".repeat(8)}` }],
  };
  const env = makeHome(name, {
    ".openclaw/openclaw.json": JSON.stringify({ gateway: { mode: "local", port } }),
    ".openclaw/fake.json": JSON.stringify({ port }),
    ...(name !== "empty" && { "config.yaml": JSON.stringify(settings) }),
    ...(databaseUrl && { "database.url": databaseUrl }),
  });
  for (const file of name === "empty" ? [] : ["meeting.yaml", "financial-report.yaml", "financial-report.schema.json"])
    cpSync(join(ROOT, "examples", file), join(env.HOME, "contracts", file));
  await start([join(ROOT, "test/support/fake-openclaw.mjs")], { OPENCLAW_STATE_DIR: join(env.HOME, ".openclaw") });
  const [relay, watch] = [await serve(env), await start([options.main, "watch", "--managed"], env)];
  return { name, home: env.HOME, relay, watch };
}

async function use({ home, relay }) {
  raiseAlert(home, { kind: "gateway_back", language: "en" });
  for (let turn = 0; turn < Number(options.turns); turn++) await readWhole(await ask(relay));
  const headers = { authorization: `Bearer ${addToken(home, { name: "bench", role: "decide" })}` };
  const views = ["me", "overview?range=24h", "protection", "review?status=open", "runs", "effects", "repairs"];
  for (const path of ["", "page.js", "page.css", ...views.map((view) => `api/${view}`)]) {
    const { statusCode, body } = await request(`${relay.origin}/_clawmend/${path}`, { headers, dispatcher });
    if (statusCode !== 200) throw new Error(`${path}: ${await body.text()}`);
    await body.dump();
  }
}

async function rest() {
  await using postgres = options.home.includes("PostgreSQL") ? await startPostgres() : undefined;
  const homes = [];
  const bare = 'require("node:http").createServer().listen(0, "127.0.0.1", () => console.log("up"))';
  const rows = { "idle node:http server": { process: await start(["-e", bare]) } };
  const note = (column, read) => {
    for (const row of Object.values(rows)) row[column] = read(row.process, row);
  };
  for (const name of options.home) {
    const home = await startHome(name, name === "PostgreSQL" && (await postgres.newDatabase()));
    homes.push(home);
    rows[`serve, ${name}`] = { process: home.relay };
    rows[`watch, ${name}`] = { process: home.watch };
  }
  await sleep(3000);
  note("started", (one) => megabytes(one));
  await sleep(QUIET_MS / 3);
  note("at rest", (one) => megabytes(one));
  for (const home of homes) await use(home);
  note("in use", (one) => megabytes(one));
  await sleep(QUIET_MS);
  note("at rest again", (one) => megabytes(one));
  note("of it private", (one) => megabytes(one, "RssAnon"));
  note("% of a core", cpuMs);
  await sleep(QUIET_MS);
  note("% of a core", (one, row) => +((100 * (cpuMs(one) - row["% of a core"])) / QUIET_MS).toFixed(2));
  console.log(
    `\nResident MB. In use: ${options.turns} turns, the page and a notification. Target: under 80 MB and 0.5%.`,
  );
  console.table(Object.fromEntries(Object.entries(rows).map(([name, { process: _, ...row }]) => [name, row])));
  await stopAll();
}

/** One client in ten is sent a reply of `--long` events, and reads none of it until all streams have been open for 3 s. */
async function streams() {
  const servers = {
    "bare pipe": () => start([join(ROOT, "bench/cpu/pipe.ts"), provider]),
    serve: () => serve(makeHome("streams")),
  };
  const rows = {};
  for (const [name, startServer] of Object.entries(servers)) {
    const [server, open, { promise, resolve: release }] = [await startServer(), [], Promise.withResolvers()];
    held = promise;
    while (open.length < Number(options.streams)) {
      const wave = Array.from({ length: 50 }, (_, at) => ask(server, at % 10 ? {} : { "x-long": "1" }));
      open.push(...(await Promise.all(wave)));
    }
    await sleep(3000);
    const whileOpen = megabytes(server);
    release();
    await Promise.all(open.map((reply, at) => readWhole(reply, at % 10 ? FRAMES : LONG_FRAMES)));
    rows[name] = { "while open": whileOpen, peak: megabytes(server, "VmHWM") };
    await stopAll();
  }
  console.log(
    `\nResident MB with ${options.streams} open streams of ${options.kilobytes} KB requests. Target: under 300.`,
  );
  console.table(rows);
}

async function stopAll() {
  for (const child of children.splice(0).reverse()) if (child.kill()) await once(child, "exit");
}

try {
  for (const part of options.part) await { rest, streams }[part]();
} finally {
  await stopAll();
  await dispatcher.destroy();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
