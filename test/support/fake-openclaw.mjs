// Stands in for `openclaw gateway run`: its lock, its health endpoints and its signals. `fake.json` in its state folder
// says how it behaves.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const stateDir = process.env.OPENCLAW_STATE_DIR;
const plan = () => JSON.parse(readFileSync(join(stateDir, "fake.json"), "utf8"));
const { port, loadMs = 0, bootMs = 0, fails, prints = "", title } = plan();
if (title) process.title = title;
const lock = join(stateDir, "tmp/openclaw-0/gateway.state.lock");
const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

console.log(`2027-01-01T00:00:00.000+00:00 [gateway] loading configuration…\n${prints}`);
await sleep(loadMs);
if (fails) {
  console.error(fails);
  process.exit(1);
}
process.on("SIGTERM", () => {
  console.log("[gateway] received SIGTERM; shutting down");
  rmSync(lock);
  writeFileSync(join(stateDir, "stopped-cleanly"), "");
  process.exit();
});
const startTime = Number(readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ")[19]);
mkdirSync(join(lock, ".."), { recursive: true });
writeFileSync(lock, JSON.stringify({ pid: process.pid, createdAt: new Date(), stateDir, port, startTime }));
function work(how, ms) {
  for (const end = Date.now() + ms; Date.now() < end; ) if (how === "read") readFileSync(import.meta.filename);
}
createServer(({ url }, response) => {
  const [, how, ms] = url.split("/");
  if (how === "read" || how === "spin") return response.end(() => work(how, Number(ms)));
  if (url.startsWith("/block/")) return response.end(() => block(Number(url.slice(7))));
  const bodies = {
    "/healthz": { ok: true, status: "live" },
    "/readyz": { ready: true, failing: [], ...plan().readyz },
    "/startupz": { status: "started", ...plan().startupz },
  };
  response.end(JSON.stringify(bodies[url]));
}).listen(port, "127.0.0.1", () => block(bootMs));
