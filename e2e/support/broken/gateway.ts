import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findGateway } from "../../../dist/healer/gateway/find.js";
import { findInstall } from "../../../dist/openclaw/install.js";
import { until } from "../openclaw.ts";
import { spawnSubagent } from "../spawns.ts";
import { ANSWER } from "../turns.ts";

const find = ({ home, env }) =>
  findGateway({ home: join(home, ".clawmend"), install: findInstall(undefined, env), env }, 30_000);

async function signal(install, name) {
  await until(async () => (await find(install)).state === "ready");
  process.kill((await find(install)).process.pid, name);
  if (name !== "SIGSTOP") await until(async () => (await find(install)).state === "not_running");
}

function edit({ configFile }, change) {
  const before = readFileSync(configFile, "utf8");
  writeFileSync(configFile, change(before));
  return () => writeFileSync(configFile, before);
}

/** Has the running gateway load a plugin with this code, and waits until its log matches. */
async function addPlugin(install, id, code, logged) {
  const folder = join(install.home, "plugins", id);
  const files = {
    "index.js": code,
    "package.json": JSON.stringify({ name: id, type: "module", openclaw: { extensions: ["./index.js"] } }),
    "openclaw.plugin.json": JSON.stringify({ id, activation: { onStartup: true }, configSchema: { type: "object" } }),
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const log = () => readFileSync(join(install.home, "openclaw.log"), "utf8");
  const before = log().length;
  const takeBack = edit(install, (text) =>
    text
      .replace(/\bpaths"?: \[/, `$&${JSON.stringify(folder)}, `)
      .replace(/"?clawmend"?: \{/, `"${id}": { "enabled": true }, $&`),
  );
  await until(() => logged.test(log().slice(before)));
  return takeBack;
}

async function serveOn(port) {
  const script = `require("http").createServer((_, r) => r.end("ok")).listen(${port}, "127.0.0.1", () => console.log())`;
  const server = spawn(process.execPath, ["-e", script]);
  await once(server.stdout, "data");
  return async () => {
    server.kill();
    await once(server, "exit");
  };
}

export const FAULTS = [
  {
    name: "another server on the gateway's port",
    case: "gateway-port-taken",
    outcome: "repaired",
    running: false,
    cause: ({ port }) => serveOn(port),
  },
  {
    name: "another server on the relay's port",
    case: "clawmend-relay-down",
    outcome: "repaired",
    running: false,
    cause: ({ configFile }) => serveOn(/127\.0\.0\.1:(\d+)\/r\//.exec(readFileSync(configFile, "utf8"))[1]),
  },
  {
    name: "a plugin that throws on load",
    case: "plugin-failed",
    outcome: "repaired",
    running: true,
    cause: (install) => addPlugin(install, "boom", 'throw new Error("boom");', /boom failed during load/),
  },
  {
    name: "an agent whose subagents fail to spawn",
    case: "config-model-name",
    outcome: "repaired",
    running: true,
    async cause(install) {
      const entries = '"entries": { "main": { "subagents": { "model": "mokc/m" } } },';
      edit(install, (text) => text.replace('"agents": {', `$& ${entries}`));
      await install.reloaded();
      if ((await spawnSubagent(install)) === ANSWER) throw new Error("The spawn did not fail.");
    },
    answer: spawnSubagent,
  },
  {
    name: "a killed gateway",
    case: "gateway-down",
    outcome: "repaired",
    running: true,
    slow: true,
    cause: (install) => signal(install, "SIGKILL"),
  },
  {
    name: "a suspended gateway",
    case: "gateway-frozen",
    outcome: "repaired",
    running: true,
    slow: true,
    cause: (install) => signal(install, "SIGSTOP"),
  },
  {
    name: "a gateway in an endless loop",
    case: "gateway-frozen",
    outcome: "repaired",
    running: true,
    slow: true,
    async cause(install) {
      const trigger = join(install.home, "freeze");
      const code = `import { existsSync, rmSync } from "node:fs";
        const freeze = () => { rmSync(${JSON.stringify(trigger)}); for (;;); };
        const start = () => void setInterval(() => existsSync(${JSON.stringify(trigger)}) && freeze(), 100).unref();
        export default { id: "spin", register: (api) => api.registerService({ id: "spin", start }) };`;
      const takeBack = await addPlugin(install, "spin", code, /reload applied.*entries\.spin/);
      writeFileSync(trigger, "");
      await until(() => !existsSync(trigger));
      return takeBack;
    },
  },
];
