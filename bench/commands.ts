// CPU time of each command and of the library as whole processes, beside `node -e 0`, and of the plugin's hooks in a
// simulated gateway. Each runs on a small store and on a full one. It reads /proc, so it needs Linux.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { startHost } from "../test/support/plugin-host.ts";
import { seedHome } from "../test/support/seed.ts";
import { fill, operationId } from "./support/full-home.ts";

const ROOT = join(import.meta.dirname, "..");
const { values: options } = parseArgs({
  options: {
    events: { type: "string", default: "1000000" },
    rounds: { type: "string", default: "5" },
    only: { type: "string", default: "" },
    dist: { type: "string", default: join(ROOT, "dist") },
    /** A folder in which the filled homes are kept for the next run. */
    keep: { type: "string" },
  },
});
const HOOK_ROUNDS = 100;
const MS_PER_TICK = 10;
const scratch = options.keep ?? mkdtempSync(join(tmpdir(), "clawmend-bench-"));
const homes = { small: join(scratch, "small"), full: join(scratch, "full") };
const [CONTRACT, OUTPUT] = ["meeting.yaml", "meeting/right.md"].map((name) => join(ROOT, "examples", name));
const isWanted = ([name]) => new RegExp(options.only).test(name);

const command = (...args) => [resolve(options.dist, "cli/main.js"), ...args];
const LIBRARY = JSON.stringify(pathToFileURL(resolve(options.dist, "index.js")));
const library = (code) => ["--input-type=module", "-e", `import * as clawmend from ${LIBRARY}; ${code}`];
const PLAIN = `--help, status, log, log --since 1h, effects list, review list, trash list, stats, config get, report,
  token list, store status, cases list, check --no-network`;
const PROCESSES = {
  "node -e 0": () => ["-e", "0"],
  run: () => command("run", "--key", crypto.randomUUID(), "--", "true"),
  "cases match": () => command("cases", "match", "the gateway is down"),
  ...Object.fromEntries(PLAIN.split(/,\s+/).map((line) => [line, () => command(...line.split(" "))])),
  "log --run": () => command("log", "--run", operationId(10).slice(0, 8)),
  "config set": () => command("config", "set", "journal.keep_days", "31"),
  verify: () => command("verify", CONTRACT, OUTPUT),
  "library: import": () => library(""),
  "library: runOnce": () => library("await clawmend.runOnce({ key: crypto.randomUUID(), command: ['true'] })"),
  "library: verify": () => library(`await clawmend.verify(clawmend.loadContract(${JSON.stringify(CONTRACT)}), "Hi")`),
};

function childrensCpuMs() {
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ").slice(13, 15);
  return (Number(user) + Number(system)) * MS_PER_TICK;
}

function timeProcess(home, argsOf, rounds) {
  const before = childrensCpuMs();
  for (let round = 0; round < rounds; round++) {
    const env = { HOME: home, CLAWMEND_HOME: home, PATH: "/usr/bin:/bin" };
    const { status, stderr } = spawnSync(process.execPath, argsOf(), { env, stdio: ["ignore", "ignore", "pipe"] });
    // `check` and `verify` end with 1 when they find a fault.
    if (status > 1 || String(stderr).includes("Error")) throw new Error(`${argsOf().join(" ")}: ${stderr}`);
  }
  return Math.round((childrensCpuMs() - before) / rounds);
}

function processes() {
  const rounds = Number(options.rounds);
  const bare = timeProcess(homes.small, PROCESSES["node -e 0"], 5 * rounds);
  console.log(`\n| Whole process | Small store, CPU ms | x \`node -e 0\` | Full store, CPU ms | x \`node -e 0\` |`);
  console.log("|---|---|---|---|---|");
  for (const [name, argsOf] of Object.entries(PROCESSES).filter(isWanted)) {
    // The first run fills Node's compile cache.
    timeProcess(homes.small, argsOf, 1);
    const times = Object.values(homes).map((home) => timeProcess(home, argsOf, rounds));
    console.log(`| ${name} | ${times.flatMap((ms) => [ms, (ms / bare).toFixed(1)]).join(" | ")} |`);
  }
}

const JOB = {
  name: "news",
  enabled: true,
  schedule: { kind: "every", everyMs: 60_000 },
  payload: { kind: "agentTurn", message: "Post the news" },
};
const HOOKS = {
  "hooks: a run's start and end": async ({ host }) => (await host.startRun()).end(),
  "hooks: a read": ({ run }) => run.exec("git status --short"),
  "hooks: a write": ({ run }) => run.exec(`curl -d a=1 https://api.example.test/notes/${crypto.randomUUID()}`),
  "hooks: a delete, with its copy": ({ host, run }) => {
    writeFileSync(join(host.home, "work/draft.md"), crypto.randomUUID());
    return run.exec("rm draft.md");
  },
  "hooks: a job's run": ({ host }) => host.runJob({ ...JOB, id: crypto.randomUUID() }, "ok", (run) => run.end()),
  "hooks: /clawmend": ({ host }) => host.command(""),
};

async function hooks() {
  const rows = Object.entries(HOOKS).filter(isWanted);
  const times = rows.map(() => []);
  for (const home of rows.length > 0 ? Object.values(homes) : []) {
    mkdirSync(join(home, "work"), { recursive: true });
    await using host = await startHost({ home, workspace: join(home, "work") });
    for (const [at, [, work]] of rows.entries()) {
      const [run, samples] = [await host.startRun(), []];
      while (samples.length < HOOK_ROUNDS) {
        const before = process.cpuUsage();
        await work({ host, run });
        const { user, system } = process.cpuUsage(before);
        samples.push((user + system) / 1000);
      }
      const warm = samples.slice(HOOK_ROUNDS / 2);
      times[at].push((warm.reduce((sum, ms) => sum + ms) / warm.length).toFixed(2));
    }
  }
  console.log("\n| In the gateway | Small store, CPU ms | Full store, CPU ms |\n|---|---|---|");
  for (const [at, [name]] of rows.entries()) console.log(`| ${name} | ${times[at].join(" | ")} |`);
}

try {
  delete process.env.CLAWMEND_DATABASE_URL;
  if (!existsSync(homes.full)) {
    for (const home of Object.values(homes)) mkdirSync(home, { recursive: true });
    await seedHome(homes.small);
    await fill(homes.full, Number(options.events));
  }
  console.log(`The full store has ${options.events} journal rows. Target: \`run\` and \`cases match\` at most 4x.`);
  processes();
  await hooks();
} finally {
  if (!options.keep) rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
