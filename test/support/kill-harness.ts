// SIGKILLs real `clawmend run` processes at every step while rivals race for the same key, then audits the ledger.
import { fork, spawn } from "node:child_process";
import { hash } from "node:crypto";
import { on, once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { openLedger } from "../../dist/effects/ledger.js";
import { readNewest } from "../../dist/effects/rows.js";
import { listItems } from "../../dist/review/queue.js";
import { markedWith } from "../../dist/system/processes.js";

const MAIN = join(import.meta.dirname, "../../dist/cli/main.js");
const HOOK = new URL("kill-hook.mjs", import.meta.url).href;
const LANES = 3;
const RIVALS = 2;
/** A rival may take the look-up in which the victim was to die. */
const TRIES_PER_KILL = 20;

/** `at` is a point of kill-hook.mjs or of the scripts below. `group` kills the command along with its owner. */
export const STEPS = [
  { name: "before admission", at: "before admit" },
  { name: "inside admission", at: "inside admit" },
  { name: "after its commit, before the spawn", at: "after admit" },
  { name: "just after the spawn, owner only", at: "after spawn" },
  { name: "just after the spawn, with the child", at: "after spawn", group: true },
  { name: "during the write, owner only", at: "before write" },
  { name: "during the write, with the child", at: "before write", group: true },
  { name: "after the write, owner only", at: "after write" },
  { name: "after the write, with the child", at: "after write", group: true },
  { name: "inside settling", at: "inside settle" },
  { name: "after settling", at: "after settle" },
  { name: "inside claiming a check", at: "inside claim", checks: true },
  { name: "during a check", at: "check", checks: true },
  { name: "inside recording a check", at: "inside finding", checks: true },
];

// Only a victim has these variables. Its command lingers before it writes, which is when a rival could write too.
const SCRIPTS = {
  "die.sh": 'reach() { [ "$KILL_AT" != "$1" ] || kill -s KILL -- "$KILL_TARGET"; }',
  "write.sh": `. ./die.sh
reach "before write"
[ -z "$LINGER" ] || sleep "$LINGER"
[ "$FAIL" != before ] || exit 1
echo "$CLAWMEND_KEY" >> writes
reach "after write"
[ "$FAIL" != after ]`,
  "check.sh": '. ./die.sh; reach check; grep -qx "$CLAWMEND_KEY" writes || exit 3',
  writes: "",
};

/** The seed fixes each round's step, statement, delay and fault. The scheduler decides the races. */
export async function runKills({ kills, seed, steps = STEPS, rival = "sound" }) {
  const home = mkdtempSync(join(tmpdir(), "clawmend-kills-"));
  for (const [name, script] of Object.entries(SCRIPTS)) writeFileSync(join(home, name), script);
  const mark = `KILL_HARNESS_${hash("sha256", home).slice(0, 16)}`;
  const env = { PATH: process.env.PATH, CLAWMEND_HOME: home, NODE_COMPILE_CACHE: join(home, "cache"), [mark]: "1" };
  await using ledger = await openLedger(home);
  const rivals = Array.from({ length: RIVALS }, () =>
    fork(join(import.meta.dirname, "kill-rival.ts"), [rival], { env, execArgv: [] }),
  );
  const counts = Object.fromEntries(steps.map(({ name }) => [name, 0]));
  const rounds = [];
  let next = 0;

  async function lane() {
    while (next < kills) {
      const index = next++;
      const step = steps[index % steps.length];
      for (let tries = 0, wasKilled = false; !wasKilled && tries < TRIES_PER_KILL; tries++) {
        const round = plan(step, `key-${index}-${tries}`, seed);
        const played = await play(round, { home, env, rivals });
        rounds.push({ ...round, ...played });
        wasKilled = played.wasKilled;
        if (wasKilled) counts[step.name]++;
      }
    }
  }

  try {
    await Promise.all(Array.from({ length: LANES }, lane));
    await Promise.all(rivals.map((one) => one.kill() && once(one, "exit")));
    // An orphan may still be about to write.
    while (markedWith(mark).length > 0) await sleep(20);
    return { counts, keys: rounds.length, ...(await audit(ledger, home, rounds)) };
  } finally {
    for (const one of rivals) one.kill();
    rmSync(home, { recursive: true, force: true });
  }
}

function plan(step, key, seed) {
  const [a, b, c, d] = hash("sha256", `${seed} ${key}`, "buffer");
  const hasCheck = step.checks ?? a % 3 > 0;
  const fails = step.checks || (step.at.endsWith("settle") && b % 4 > 1);
  const variables = {
    KILL_AT: step.at,
    KILL_GROUP: step.group ? "1" : "",
    KILL_STATEMENT: String(c % 3),
    LINGER: String((d % 4) * 0.05 || ""),
    FAIL: fails ? ["before", "after"][b % 2] : "",
  };
  return { key, step, hasCheck, variables };
}

async function play({ key, hasCheck, variables }, { home, env, rivals }) {
  const command = ["sh", "write.sh"];
  const check = hasCheck ? "sh check.sh" : undefined;
  // With no settling time, only the ledger's knowledge of living processes stands between a check and a duplicate.
  const flags = ["--key", key, "--settle", "0s", ...(check ? ["--check", check] : [])];
  const options = { cwd: home, env: { ...env, ...variables }, detached: true, stdio: ["ignore", "pipe", "pipe"] };
  const victim = spawn(process.execPath, ["--import", HOOK, MAIN, "run", ...flags, "--", ...command], options);
  const [said, exited] = [text(victim.stderr), once(victim, "exit")];
  await Promise.race([once(victim.stdout, "data"), exited]);

  const answers = rivals.map((rival) => ask(rival, { key, command, check, settleMs: 0, home, cwd: home }));
  const [code, signal] = await exited;
  for (const rival of rivals) rival.send({ gone: key });
  const problems = (await Promise.all(answers)).filter(Boolean);
  if (!signal && code !== 0 && code !== 75) problems.push(`the victim exited with ${code}: ${await said}`);
  return { wasKilled: signal === "SIGKILL", problems };
}

async function ask(rival, options) {
  rival.send({ options });
  for await (const [{ key, problem }] of on(rival, "message", { close: ["exit"] })) {
    if (key === options.key) return problem;
  }
  throw new Error("A rival has died.");
}

async function audit({ store }, home, rounds) {
  const writes = Map.groupBy(readFileSync(join(home, "writes"), "utf8").split("\n"), (key) => key);
  const operations = Map.groupBy(await readNewest(store, undefined, 1e9), ({ callerKey }) => callerKey);
  const inReview = new Set((await listItems(store, "open", 1e9)).map(({ subject }) => subject));
  const violations = rounds.flatMap(({ key, step, hasCheck, problems }) => {
    const written = writes.get(key)?.length ?? 0;
    const [{ id, state } = {}, second] = operations.get(key) ?? [];
    const broken = [
      written > 1 && `written ${written} times`,
      (!id || second) && "it does not have exactly one operation",
      state === "confirmed" && written === 0 && "confirmed, but never written",
      state !== "confirmed" && hasCheck && `${state}, in spite of a truthful check`,
      state !== "confirmed" && !inReview.has(id) && `${state}, and not in review`,
      state === "confirmed" && inReview.has(id) && "confirmed, but still in review",
    ];
    return [...problems, ...broken.filter(Boolean)].map((problem) => `${key}, ${step.name}: ${problem}`);
  });
  const all = [...operations.values()].flat();
  const confirmed = all.filter(({ state }) => state === "confirmed").length;
  const triedAgain = all.filter(({ attempts }) => attempts > 1).length;
  return { violations, confirmed, triedAgain, inReview: inReview.size };
}
