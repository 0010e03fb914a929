// Many turns through `clawmend serve`, with faults, hang-ups and restarts. Exits 1 on a bad answer or on growth.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { Agent } from "node:http";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { startProvider } from "../src/drill/provider.ts";
import { askTurn } from "./soak/client.ts";
import { FAULT_NAMES, faultOf, LIES, planTurn } from "./soak/turns.ts";
import { BAD_VERDICTS, verdictOf } from "./soak/verdict.ts";

const { values: options } = parseArgs({
  options: {
    turns: { type: "string", default: "100000" },
    seed: { type: "string", default: "1" },
    clients: { type: "string", default: "150" },
    restarts: { type: "string", default: "10" },
    // The default backoff, with shared probes and races, in place of fixed limits. It is some times slower.
    racing: { type: "boolean", default: false },
  },
});
const [turns, clients, restarts] = [options.turns, options.clients, options.restarts].map(Number);
const { seed } = options;
const LIMITS = options.racing
  ? { retry: { hold: "8s" }, stall: { race_after: "500ms" } }
  : { retry: { schedule: ["5ms", "10ms", "20ms", "40ms"] }, stall: { timeout: "1s" } };
/** A silence that is not raced lasts for minutes by default. */
const PATIENCE_MS = options.racing ? 10_000 : 60_000;
const PROBLEMS = [...BAD_VERDICTS, "dropped", ...(options.racing ? [] : ["waited"])];
const DIRECT = { turns: Math.min(turns, 2000), patienceMs: 8000 };
const LIES_OF_A_KIND = 50;
/** Until idle connections to the provider have closed. */
const REST_MS = 6000;
const SAMPLES = 4;
/** Compiled code and the bounded caches of runs still fill. One small object kept for each turn is more. */
const MOST_GROWTH = { bytes: 1_000_000, bytesPerTurn: 40, handles: 4 };

const home = mkdtempSync(join(tmpdir(), "clawmend-soak-"));
const models = { live: { local: false }, whole: { local: false, deliver: "whole" } };
writeFileSync(join(home, "config.yaml"), JSON.stringify({ relay: { ...LIMITS, models } }));

const open = new Map();
const faultsSeen = new Set();
const provider = await startProvider((exchange) => {
  provider.exchanges.length = 0;
  const turn = open.get(/\[turn \d+\]/.exec(exchange.text)?.[0]);
  if (!turn) return "reset";
  if (turn.lie) return turn.lie(seed, turn);
  const fault = faultOf(seed, turn.number, turn.suffered.length);
  turn.suffered.push(fault ?? "sound");
  if (fault) faultsSeen.add(fault);
  return fault ?? turn.answer;
});

const complaints = [];
async function startServe() {
  const args = ["serve", "--port", "0", "--upstream", `${provider.origin}/v1`];
  const child = fork(join(import.meta.dirname, "../dist/cli/main.js"), args, {
    execArgv: ["--no-warnings", "--import", new URL("soak/meter.mjs", import.meta.url).href],
    env: { HOME: home, CLAWMEND_HOME: home },
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  child.stderr.on("data", (text) => complaints.push(String(text).trim()));
  const server = { child, agent: new Agent({ keepAlive: true }), exited: once(child, "exit") };
  void server.exited.then(([code, signal]) => {
    if (server.endedBy !== "SIGKILL" && (code !== 0 || !server.endedBy)) complaints.push(`Exit ${code ?? signal}`);
  });
  [server.origin] = /http:\/\/[\d.:]+/.exec(await once(child.stdout, "data"));
  return server;
}

function stop(server, signal) {
  server.endedBy = signal;
  server.child.kill(signal);
  return server.exited;
}

let next = 0;
/** Runs `count` turns, each against the server that `serverNow` gives when it begins. */
async function runTurns(count, serverNow, tally, { patienceMs = PATIENCE_MS, lie } = {}) {
  const last = next + count;
  async function client() {
    while (next < last) {
      const turn = { ...planTurn(seed, next++), suffered: [], lie };
      const server = await serverNow(turn.number);
      open.set(turn.mark, turn);
      const heard = await askTurn(server.origin, server.agent, turn, patienceMs);
      open.delete(turn.mark);
      let verdict = verdictOf(turn, heard);
      if (verdict === "dropped")
        verdict = heard.left ?? (server.endedBy && turn.suffered[0] && server.endedBy) ?? verdict;
      if (verdict === "dropped" && server.endedBy) verdict = "unsent";
      tally.counts[verdict] = (tally.counts[verdict] ?? 0) + 1;
      tally.turns++;
      tally.attempts += turn.suffered.length;
      tally.faults += turn.suffered.filter((one) => one !== "sound").length;
      if (PROBLEMS.includes(verdict) && tally.bad.length < 5) tally.bad.push({ verdict, turn, heard });
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
}

const [relayed, direct, lied] = [0, 1, 2].map(() => ({ counts: {}, turns: 0, attempts: 0, faults: 0, bad: [] }));
const startedAt = performance.now();

const restartingTurns = Math.floor(turns * 0.3);
const restartEvery = Math.ceil(restartingTurns / (restarts + 1));
const stopped = [];
let serving = startServe();
await runTurns(
  restartingTurns,
  (number) => {
    if (number > 0 && number % restartEvery === 0) {
      serving = serving.then((old) => {
        stopped.push(stop(old, stopped.length % 2 ? "SIGKILL" : "SIGTERM"));
        return startServe();
      });
    }
    return serving;
  },
  relayed,
);
await Promise.all(stopped);

const server = await serving;
const samples = [];
for (let left = SAMPLES; left > 0; left--) {
  await runTurns(Math.ceil((turns - next) / left), () => server, relayed);
  server.agent.destroy();
  await sleep(REST_MS);
  server.child.send("");
  samples.push({ turn: next, ...(await once(server.child, "message"))[0] });
}
await stop(server, "SIGTERM");
const seconds = (performance.now() - startedAt) / 1000;

const unprotected = { origin: provider.origin, agent: new Agent({ keepAlive: true }) };
next = 0;
await runTurns(DIRECT.turns, () => unprotected, direct, DIRECT);
for (const lie of Object.values(LIES)) await runTurns(LIES_OF_A_KIND, () => unprotected, lied, { lie });
await provider.stop();
rmSync(home, { recursive: true });

const ROWS = {
  right: "Right answer",
  error: "Told of an error",
  left: "Client hung up",
  waited: `Client's patience ended`,
  SIGKILL: "Connection broken by SIGKILL",
  SIGTERM: "Connection broken by SIGTERM",
  unsent: "Not sent on, in a restart",
  dropped: "Connection broken otherwise",
  wrong: "Wrong answer",
  foreign: "Another turn's answer",
  duplicated: "Duplicated answer",
  cut: "Cut without an error",
};
const line = (name, ...cells) => console.log(name.padEnd(30), ...cells.map((cell) => String(cell).padStart(14)));
const tallies = [relayed, direct, lied];
console.log(`Seed ${seed}, ${clients} clients, ${stopped.length} restarts, ${seconds.toFixed(0)} s`);
console.log(
  `${relayed.faults} faults in ${relayed.attempts} attempts, of ${faultsSeen.size}/${FAULT_NAMES.length} kinds`,
);
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}\n`);
line("", "clawmend", "no relay", "planted lies");
line("Turns", ...tallies.map((tally) => tally.turns));
for (const [verdict, name] of Object.entries(ROWS)) line(name, ...tallies.map(({ counts }) => counts[verdict] ?? 0));
console.log();
line("At rest, with no restart", "heap MB", "resident MB", "sockets", "descriptors", "timers");
for (const { turn, heap, rss, sockets, descriptors, timers } of samples) {
  line(`After turn ${turn}`, (heap / 1e6).toFixed(2), (rss / 1e6).toFixed(0), sockets, descriptors, timers);
}

const [, warm] = samples;
const growthOf = (name) => samples.at(-1)[name] - warm[name];
const problems = [
  ...relayed.bad.map((bad) => JSON.stringify(bad)),
  ...new Set(complaints),
  ...BAD_VERDICTS.filter((verdict) => !lied.counts[verdict]).map((verdict) => `No planted lie was judged ${verdict}.`),
  ...["sockets", "descriptors", "timers"]
    .filter((name) => growthOf(name) > MOST_GROWTH.handles)
    .map((name) => `The ${name} grow.`),
  growthOf("heap") > MOST_GROWTH.bytes + MOST_GROWTH.bytesPerTurn * growthOf("turn") && "The heap grows.",
].filter(Boolean);
for (const problem of problems) console.log(`\n${problem}`);
process.exitCode = problems.length > 0 ? 1 : 0;
