import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { onTestFinished, vi } from "vitest";
import { findGateway } from "../../src/healer/gateway/find.ts";
import { lastLaunch } from "../../src/healer/gateway/launch.ts";
import { attempt } from "../../src/openclaw/attempt.ts";
import { loadDocument } from "../../src/openclaw/config/document.ts";
import { findInstall } from "../../src/openclaw/install.ts";

const ENTRY = join(import.meta.dirname, "fake-openclaw.mjs");

export async function listen(server, port = 0) {
  await once(server.listen(port, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** An install whose OpenClaw is fake-openclaw.mjs. `config` is laid over the top level of its config. */
export async function fakeInstall(config = {}) {
  const HOME = mkdtempSync(join(tmpdir(), "clawmend-gateway-"));
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  const env = { HOME, PATH: process.env.PATH };
  const ward = { home: join(HOME, ".clawmend"), install: findInstall(undefined, env), settings: {}, env };
  const { stateDir, configFile } = ward.install;
  const logFile = join(HOME, "openclaw.log");
  const children = [];

  function write(file, text) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof text === "string" ? text : JSON.stringify(text));
    return file;
  }
  const behave = (plan) => write(join(stateDir, "fake.json"), { port, ...plan });
  function configure(more, agoMs = 0) {
    write(configFile, { gateway: { mode: "local", port }, logging: { file: logFile }, ...config, ...more });
    utimesSync(configFile, new Date(), new Date(Date.now() - agoMs));
  }
  behave({});
  configure({}, 3_600_000);
  onTestFinished(() => {
    for (const child of children) child.kill("SIGKILL");
    const launch = lastLaunch(ward);
    if (launch?.isAlive) process.kill(launch.process.pid, "SIGKILL");
    rmSync(HOME, { recursive: true, force: true, maxRetries: 3 });
  });
  const lockFile = join(stateDir, "tmp/openclaw-0/gateway.state.lock");

  return {
    ward,
    port,
    stateDir,
    lockFile,
    write,
    behave,
    configure,
    find: (withinMs = 5000) => findGateway(ward, withinMs),
    patient: () => ({
      ...ward,
      config: attempt(() => loadDocument(configFile)),
      gatewayEnv: env,
      openclaw: { root: join(HOME, "package"), version: "0", entry: ENTRY },
    }),
    /** As its owner would, by hand. Resolves once it holds the lock and, unless `isSlow`, answers. */
    async start(extraEnv = {}, isSlow = false) {
      const options = { env: { ...env, ...extraEnv, OPENCLAW_STATE_DIR: stateDir }, stdio: "ignore" };
      const child = spawn(process.execPath, [ENTRY], options);
      children.push(child);
      await vi.waitUntil(() => attempt(() => JSON.parse(readFileSync(lockFile, "utf8")).pid) === child.pid, 10_000);
      if (!isSlow) await vi.waitUntil(async () => (await findGateway(ward)).state.endsWith("ready"), 10_000);
      return child;
    },
    log(subsystem, message, at = Date.now()) {
      const entry = {
        _meta: { name: subsystem ? JSON.stringify({ subsystem }) : "openclaw" },
        time: new Date(at),
        message,
      };
      appendFileSync(logFile, `${JSON.stringify(entry)}\n`);
    },
    /** Adds rows to a table of the state database. */
    record(table, ...rows) {
      mkdirSync(join(stateDir, "state"), { recursive: true });
      using database = new DatabaseSync(join(stateDir, "state/openclaw.sqlite"));
      database.exec(`pragma synchronous = off;
        create table if not exists gateway_boot_lifecycle (pid, started_at_ms, completed_at_ms, outcome, startup_reason, reason);
        create table if not exists device_pairing_paired (client_id);
        create table if not exists update_runs (status, origin_json);
        create table if not exists task_runs (runtime, agent_id, status, error, ended_at)`);
      for (const row of rows) {
        const names = Object.keys(row);
        database.prepare(`insert into ${table} (${names}) values (${names.map(() => "?")})`).run(...Object.values(row));
      }
    },
  };
}
