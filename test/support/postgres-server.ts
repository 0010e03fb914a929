import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, globSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";

export const PASSWORD = "pa55-w0rd-of-the-tests";
const NOBODY = 65534;
const SIGNALS = { smart: "SIGTERM", fast: "SIGINT", immediate: "SIGQUIT" };
const SETTINGS = {
  listen_addresses: "127.0.0.1",
  unix_socket_directories: "",
  fsync: "off",
  full_page_writes: "off",
  shared_buffers: "32MB",
  max_connections: 200,
  dynamic_shared_memory_type: "mmap",
};

export function postgresProgram(name) {
  const folders = [
    ...(process.env.PATH ?? "").split(delimiter),
    ...globSync("/usr/lib/postgresql/*/bin").sort().reverse(),
    join(import.meta.dirname, "../../.postgres/bin"),
  ];
  const folder = folders.find((each) => ["initdb", "postgres", "psql"].every((file) => existsSync(join(each, file))));
  if (!folder) throw new Error("PostgreSQL's programs were not found. `npm test` fetches them.");
  return join(folder, name);
}

/**
 * PostgreSQL refuses root. Real root becomes nobody. A mapped root has no other user to become, and the programs may lie
 * where nobody cannot read, so those take another name for themselves in a user namespace.
 */
function unprivileged(folder) {
  if (process.getuid?.() !== 0) return { prefix: [], options: {} };
  try {
    const options = { uid: NOBODY, gid: NOBODY };
    execFileSync(postgresProgram("postgres"), ["--version"], { ...options, cwd: tmpdir(), stdio: "ignore" });
    chownSync(folder, NOBODY, NOBODY);
    return { prefix: [], options };
  } catch {
    return { prefix: ["unshare", `--map-user=${NOBODY}`, `--map-group=${NOBODY}`], options: {} };
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export async function query(url, text, values?) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export const freshName = () => `test_${randomBytes(6).toString("hex")}`;

/** `options` is the rest of `create database`. */
export async function createDatabase(serverUrl, options = "") {
  const name = freshName();
  await query(serverUrl, `create database ${name} ${options}`);
  return new URL(`/${name}`, serverUrl).href;
}

/** A server of the caller's own. Its databases order text as English does, which is not the order of its bytes. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), "clawmend-postgres-"));
  const data = join(folder, "data");
  const { prefix, options } = unprivileged(folder);
  const port = await freePort();
  const url = `postgres://clawmend:${PASSWORD}@127.0.0.1:${port}/postgres`;
  let server = null;

  function launch(name, args) {
    const [command, ...rest] = [...prefix, postgresProgram(name), ...args];
    const env = { PATH: process.env.PATH, LC_ALL: "C" };
    const child = spawn(command, rest, { ...options, cwd: folder, env, stdio: ["ignore", "ignore", "pipe"] });
    const running = { child, log: "", ended: once(child, "close"), hasEnded: false };
    child.stderr.on("data", (text) => (running.log = (running.log + text).slice(-4000)));
    child.on("close", () => (running.hasEnded = true));
    return running;
  }

  async function start() {
    if (server) return;
    const settings = Object.entries({ ...SETTINGS, port }).map(([name, value]) => `--${name}=${value}`);
    server = launch("postgres", ["-D", data, ...settings]);
    while (!(await query(url, "select 1").catch(() => false))) {
      if (server.hasEnded) throw new Error(`PostgreSQL did not start: ${server.log}`);
      await sleep(20);
    }
  }

  async function stop(mode: keyof typeof SIGNALS = "fast") {
    server?.child.kill(SIGNALS[mode]);
    await server?.ended;
    server = null;
  }

  const abandon = () => server?.child.kill(SIGNALS.immediate);
  process.once("exit", abandon);
  writeFileSync(join(folder, "password"), PASSWORD, { mode: 0o644 });
  const version = Number.parseInt(/\d+/.exec(execFileSync(postgresProgram("postgres"), ["--version"]))[0], 10);
  const collation = version >= 15 ? ["--locale-provider=icu", "--icu-locale=en-US"] : [];
  const access = ["--username=clawmend", "--auth=scram-sha-256", "--pwfile=password"];
  const init = launch("initdb", ["-D", data, "--no-sync", "--encoding=UTF8", "--locale=C", ...collation, ...access]);
  if ((await init.ended)[0] !== 0) throw new Error(`initdb failed: ${init.log}`);
  await start();

  return {
    url,
    newDatabase: (options?: string) => createDatabase(url, options),
    start,
    stop,
    async [Symbol.asyncDispose]() {
      process.off("exit", abandon);
      await stop("immediate");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
