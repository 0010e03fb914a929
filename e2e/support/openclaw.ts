import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";

const OPENCLAW_BIN = join(import.meta.dirname, "../node_modules/.bin");
export const OPENCLAW = join(import.meta.dirname, "../node_modules/openclaw/openclaw.mjs");
export const CLAWMEND = join(import.meta.dirname, "../../dist/cli/main.js");

export async function until(isSo) {
  for (const end = Date.now() + 180_000; !(await isSo()); await sleep(100)) {
    if (Date.now() > end) throw new Error(`It never came to this: ${isSo}`);
  }
}

/**
 * A port may lie unused for minutes, so it comes from below those that the system hands out, and from a block that no
 * other test file is using. A gateway also takes a few ports after its own, and the healer moves one by 200.
 */
const PORTS = { first: 10_000 + (Number(process.env.VITEST_POOL_ID ?? 0) % 20) * 1000, count: 80, step: 10 };
let portsGiven = randomInt(PORTS.count);

export async function freePort() {
  const port = PORTS.first + (portsGiven++ % PORTS.count) * PORTS.step;
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch (error) {
    if (error.code === "EADDRINUSE") return freePort();
    throw error;
  }
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/**
 * A real OpenClaw in a home of its own. `config` is laid over the top level of a minimal `openclaw.json`, and loses a
 * key that is given as `undefined`. The last argument names other copies of the two programs.
 */
export async function createInstall(config, extraEnv = {}, { openclaw = OPENCLAW, clawmend = CLAWMEND } = {}) {
  const home = mkdtempSync(join(tmpdir(), "clawmend-e2e-"));
  const port = await freePort();
  const configFile = join(home, ".openclaw/openclaw.json");
  const outputFile = join(home, "gateway.out");
  const env = {
    HOME: home,
    PATH: [dirname(process.execPath), OPENCLAW_BIN, process.env.PATH].join(delimiter),
    OPENCLAW_NO_AUTO_UPDATE: "1",
    OPENCLAW_DISABLE_BONJOUR: "1",
    // Fewer collections save a seventh of the CPU that a boot and its first turn take.
    NODE_OPTIONS: "--max-semi-space-size=128",
    ...extraEnv,
  };
  mkdirSync(dirname(configFile), { mode: 0o700 });
  const minimal = {
    gateway: { mode: "local", port, bind: "loopback", auth: { mode: "token", token: "test" } },
    update: { checkOnStart: false },
    logging: { file: join(home, "openclaw.log") },
  };
  const models = { catalogRefresh: { enabled: false }, ...config.models };
  writeFileSync(configFile, JSON.stringify({ ...minimal, ...config, models }, null, 2), { mode: 0o600 });

  /** Words to put before each command, such as those that make it another user's. */
  const wrapper = [];
  const command = (script) => (args, options) => {
    const [file, ...rest] = [...wrapper, process.execPath, script, ...args];
    return execa(file, rest, { env, extendEnv: false, reject: false, all: true, ...options });
  };
  let gateway = null;

  function spawnGateway() {
    const output = openSync(outputFile, "a");
    gateway = spawn(process.execPath, [openclaw, "gateway", "run"], {
      env,
      detached: true,
      stdio: ["ignore", output, output],
    });
  }

  async function startGateway() {
    spawnGateway();
    for (const end = Date.now() + 240_000; Date.now() < end && gateway.exitCode === null; await sleep(250)) {
      if ((await fetch(`http://127.0.0.1:${port}/readyz`).catch(() => undefined))?.ok) return;
    }
    throw new Error(`The gateway did not start:\n${readFileSync(outputFile, "utf8")}`);
  }

  /** Signals the whole process group, since the gateway may be a re-executed child. */
  async function stopGateway(signal = "SIGTERM") {
    if (!gateway || gateway.exitCode !== null || gateway.signalCode !== null) return;
    const exited = once(gateway, "exit");
    process.kill(-gateway.pid, signal);
    const force = setTimeout(() => process.kill(-gateway.pid, "SIGKILL"), 20_000);
    await exited;
    clearTimeout(force);
  }

  /**
   * Resolves once the running gateway has taken the latest edit, after which it copies the file. Even stock OpenClaw
   * loses a turn that begins just as a reload does.
   */
  function reloaded() {
    const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    return until(() => changedAt(`${configFile}.last-good`) > changedAt(configFile));
  }

  return {
    home,
    port,
    env,
    configFile,
    wrapper,
    openclaw: command(openclaw),
    clawmend: command(clawmend),
    gatewayOutput: () => readFileSync(outputFile, "utf8"),
    spawnGateway,
    startGateway,
    stopGateway,
    reloaded,
    async remove() {
      await stopGateway();
      rmSync(home, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
