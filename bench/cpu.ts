// CPU per turn of `clawmend serve`, with every check on, beside a bare pipe in the same run.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { request } from "undici";
import { WIRES } from "../src/drill/wire/wires.ts";
import { replyFrames, requestBody } from "./cpu/workload.ts";

const { values: options } = parseArgs({
  options: {
    protocol: { type: "string", multiple: true, default: Object.keys(WIRES) },
    pace: { type: "string", multiple: true, default: ["paced", "burst", "one-chunk"] },
    deliver: { type: "string", default: "live" },
    kilobytes: { type: "string", default: "60" },
    events: { type: "string", default: "200" },
  },
});
const ROUNDS = 5;
const CLIENTS = 8;
const home = mkdtempSync(join(tmpdir(), "clawmend-bench-"));

async function start(script, ...args) {
  const child = fork(join(import.meta.dirname, script), args, {
    execArgv: ["--import", new URL("cpu/meter.mjs", import.meta.url).href],
    env: { ...process.env, CLAWMEND_HOME: home },
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const [origin] = /http:\/\/[\d.:]+/.exec(await once(child.stdout, "data"));
  async function cpuMs() {
    child.send("");
    return (await once(child, "message"))[0];
  }
  return { child, origin, cpuMs };
}

async function cpuPerTurn(server, { protocol, pace, body, replyBytes }, turnsPerClient) {
  const before = await server.cpuMs();
  async function client() {
    for (let turn = 0; turn < turnsPerClient; turn++) {
      const traceparent = `00-${crypto.randomUUID().replaceAll("-", "")}-00f067aa0ba902b7-01`;
      const headers = {
        "content-type": "application/json",
        "x-shape": `${protocol} ${options.events} ${pace}`,
        traceparent,
      };
      const response = await request(server.origin + WIRES[protocol].path, { method: "POST", headers, body });
      const { length } = await response.body.bytes();
      if (length !== replyBytes)
        throw new Error(`Got ${length} bytes of ${replyBytes}, with status ${response.statusCode}`);
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, client));
  // The journal's last batch belongs to these turns.
  await sleep(300);
  return ((await server.cpuMs()) - before) / (CLIENTS * turnsPerClient);
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

const provider = await start("cpu/provider.ts");
const pipe = await start("cpu/pipe.ts", provider.origin);
const flags = ["--port", "0", "--upstream", `${provider.origin}/v1`, "--deliver", options.deliver];
const relay = await start("../dist/cli/main.js", "serve", ...flags);

console.log(`${options.kilobytes} KB request, 12 tools, ${options.events} events, ${options.deliver} delivery`);
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}\n`);
console.log("protocol   events     pipe ms  clawmend ms  ratio");
for (const protocol of options.protocol) {
  const body = requestBody(protocol, Number(options.kilobytes) * 1000);
  const replyBytes = Buffer.concat(replyFrames(protocol, Number(options.events))).length;
  const size = Math.max(Number(options.events) / 200, Number(options.kilobytes) / 60);
  for (const pace of options.pace) {
    const load = { protocol, pace, body, replyBytes };
    const turns = Math.ceil((pace === "paced" ? 4 : 60) / size);
    const samples = [];
    // The first two rounds warm both up. The two alternate, so that a busy machine slows both.
    for (let round = 0; round < 2 + ROUNDS; round++) {
      samples.push([await cpuPerTurn(pipe, load, turns), await cpuPerTurn(relay, load, turns)]);
    }
    const [pipeMs, relayMs] = [0, 1].map((side) => median(samples.slice(2).map((sample) => sample[side])));
    const figures = [
      pipeMs.toFixed(2).padStart(7),
      relayMs.toFixed(2).padStart(12),
      `${(relayMs / pipeMs).toFixed(2)}x`.padStart(6),
    ];
    console.log(protocol.padEnd(10), pace.padEnd(10), ...figures);
  }
}

for (const { child } of [relay, pipe, provider]) {
  child.kill();
  await once(child, "exit");
}
rmSync(home, { recursive: true });
