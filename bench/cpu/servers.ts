// The processes that the relay's benchmarks measure, and their client.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import { writeRoutes } from "../../src/config/routes.ts";
import { WIRES } from "../../src/drill/wire/wires.ts";
import { replyWrites, requestsOf, USUAL } from "./workload.ts";

export const MACHINE = `Node ${process.version}, ${cpus().length} x ${cpus()[0].model}`;
export const PROTOCOL_OPTION = { type: "string", multiple: true, default: Object.keys(WIRES) };

/** Starts a script that prints its address once it listens. */
export async function start(script, args = [], home = undefined) {
  const child = fork(join(import.meta.dirname, script), args, {
    execArgv: ["--import", new URL("meter.mjs", import.meta.url).href],
    env: { ...process.env, CLAWMEND_HOME: home },
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const origin = await new Promise((resolve, reject) => {
    child.once("exit", () => reject(new Error(`${script} did not start`)));
    child.stdout.on("data", (text) => {
      const [, port] = /http:\/\/[\w.]+:(\d+)/.exec(text) ?? [];
      if (port) resolve(`http://127.0.0.1:${port}`);
    });
  });
  return {
    origin,
    async usage() {
      child.send("");
      return (await once(child, "message"))[0];
    },
    async stop() {
      child.kill();
      await once(child, "exit");
      if (home) rmSync(home, { recursive: true });
    },
  };
}

export const startProvider = () => start("provider.ts");
export const startPipe = (provider) => start("pipe.ts", [provider.origin]);

/** The built command, with every check on. `routed`: as `setup` leaves it for OpenClaw, not with `--upstream`. */
export async function startRelay(provider, deliver, routed = false) {
  const home = mkdtempSync(join(tmpdir(), "clawmend-bench-"));
  if (routed) writeRoutes(home, [{ id: "p", provider: "p", upstream: provider.origin }]);
  const upstream = routed ? [] : ["--upstream", `${provider.origin}/v1`];
  const relay = await start(
    "../../dist/cli/main.js",
    ["serve", "--port", "0", "--deliver", deliver, ...upstream],
    home,
  );
  return routed ? { ...relay, origin: `${relay.origin}/r/p` } : relay;
}

/** Returns a function that takes one turn through a server, and gives the milliseconds to the reply's first `marker`. */
export function turnsOf(changes, marker = "") {
  const shape = { ...USUAL, ...changes };
  const nextBody = requestsOf(shape);
  const expected = replyWrites(shape).reduce((sum, bytes) => sum + bytes.length, 0);
  return async ({ origin, headers: own, rewrites }) => {
    const traceparent = `00-${crypto.randomUUID().replaceAll("-", "")}-00f067aa0ba902b7-01`;
    const headers = { "content-type": "application/json", "x-shape": JSON.stringify(shape), traceparent, ...own };
    const body = nextBody();
    const sentAt = performance.now();
    const response = await request(origin + WIRES[shape.protocol].path, { method: "POST", headers, body });
    let [length, firstMs] = [0, undefined];
    for await (const chunk of response.body) {
      if (firstMs === undefined && chunk.includes(marker)) firstMs = performance.now() - sentAt;
      length += chunk.length;
    }
    if (response.statusCode !== 200 || (rewrites ? length < expected / 2 : length !== expected))
      throw new Error(
        `Got ${length} bytes of ${expected}, with status ${response.statusCode}, for ${headers["x-shape"]}`,
      );
    return firstMs;
  };
}

/** The servers take turns in short rounds, so that a busy machine slows them alike. */
export async function load(servers, turn, { rounds, clients = 8, turnsPerClient = 1 }) {
  async function client(server) {
    for (let done = 0; done < turnsPerClient; done++) await turn(server);
  }
  for (let round = 0; round < rounds; round++) {
    for (const server of servers) await Promise.all(Array.from({ length: clients }, () => client(server)));
  }
  return rounds * clients * turnsPerClient;
}

/** Each server's CPU milliseconds per turn under `load`. */
export async function cpuPerTurn(servers, turn, amount) {
  const cpuMs = () => Promise.all(servers.map(async (server) => (await server.usage()).cpuMs));
  const before = await cpuMs();
  const turns = await load(servers, turn, amount);
  // The journal's last batch belongs to these turns.
  await sleep(270);
  return (await cpuMs()).map((after, at) => (after - before[at]) / turns);
}

export function printRow(labels, figures) {
  const cells = figures.map((figure) => (typeof figure === "number" ? figure.toFixed(2) : figure).padStart(9));
  console.log(labels[0].padEnd(10), labels[1].padEnd(24), ...cells);
}

export const times = (figure, baseline) => `${(figure / baseline).toFixed(2)}x`;
