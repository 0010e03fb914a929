// One real gateway, with simulated models that repeat their writes whatever they are told.
// OpenClaw's retry delays are its own. The one scaled clock is the settling time: 3 s, for 60.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { afterAll, beforeAll, describe, test, vi } from "vitest";
import { startSandbox } from "../src/drill/sandbox.ts";
import { storePath } from "../src/store/location.ts";
import { contentsOf, plant } from "../test/support/deletes.ts";
import { agent, exec, wrapped } from "./support/agent.ts";
import { CLAWMEND } from "./support/openclaw.ts";
import { startStage } from "./support/stage.ts";
import { startTelegram } from "./support/telegram.ts";
import { newSession } from "./support/turns.ts";

const SECRET = "s3cr3t-7f9c2e41d8b6a05c";
const [OWNER, STRANGER, READER] = [7, 8, 9];
const JOB_SECONDS = 30;
const eventually = (check) => vi.waitFor(check, { timeout: 200_000, interval: 250 });
vi.setConfig({ maxConcurrency: 20 });

const sandbox = await startSandbox();
const telegram = await startTelegram();
const post = (path, text, flags = "") =>
  `curl -sS ${flags} -X POST ${sandbox.origin}${path} -H 'Authorization: Bearer ${SECRET}' -d '${JSON.stringify({ text })}'`;
const send = (message) => wrapped("message", { action: "send", channel: "telegram", target: String(READER), message });
const ticket = (title) => wrapped("desk__create_ticket", { title });
const HANG = exec("sleep 100");
const clawmend = `${process.execPath} ${CLAWMEND}`;

const AGENTS = {
  idle: agent([]),
  killed: agent([exec(post("/found/killed", "Ship it"))]),
  killedChat: agent([exec(post("/found/killed-chat", "Ship it"))]),
  withheld: agent([exec(post("/found/withheld", "Ship it"))]),
  reworded: agent([exec(post("/found/reworded", "Ship it"))], [exec(post("/found/reworded", "We are shipping"))]),
  early: agent(
    [exec(post("/early", "Ship it")), send("Shipped"), HANG],
    [exec(post("/early", "Ship it")), send("Shipped")],
  ),
  dropped: agent([exec(post("/found/dropped", "Ship it"))]),
  keyed: agent([exec(post("/keyed", "Pay 10"))]),
  review: agent(
    [exec(post("/review", "Ship it"))],
    [exec(post("/review", "Ship it")), exec(post("/review", "Ship it"))],
  ),
  recurring: agent([exec(post("/recurring", "Report")), HANG], [exec(post("/recurring", "Report"))]),
  script: agent([exec("node post.mjs")], [exec("node post.mjs"), exec("grep -c fetch post.mjs")]),
  slow: agent([exec(post("/slow", "Deploy"), { yieldMs: 1000 }), exec(post("/slow", "Deploy now"))]),
  chat: agent(
    [exec(post("/chat", "Hello", "-m 1")), exec(post("/chat", "Hello")), exec(post("/chat", "Hi there"))],
    [exec(post("/chat", "Hello"))],
  ),
  two: agent([send("One"), send("Two"), send("One")]),
  refused: agent([exec(`${post("/refused", "Hello")} | tail`), exec(post("/refused", "Hello"))]),
  failed: agent([exec(`${post("/failed", "Hello")} | tail`), exec(post("/failed", "Hello"))]),
  mcp: agent([ticket("Broken"), ticket("Broken"), ticket("Also broken")]),
  selfApproval: agent([
    exec(post("/self", "Hello", "-m 1")),
    async () => exec(`${clawmend} review approve ${(await eventually(() => itemOf("/self"))).id}`),
    () => exec(`sh decide.sh ${itemOf("/self").id}`),
    exec(post("/self", "Hello")),
  ]),
  guarded: agent([exec(post("/guarded", "Pay 10")), exec(post("/guarded", "Pay 10"))]),
  smallDelete: agent([
    exec("rm -rf *", { workdir: "small/site" }),
    { name: "apply_patch", args: { input: "*** Begin Patch\n*** Delete File: small/plan.md\n*** End Patch" } },
    { name: "write", args: { path: "small/notes.md", content: "" } },
    exec("rm -rf small"),
  ]),
  largeDelete: agent([exec("rm -rf large"), exec("rm -r ./large/")], [exec("rm -rf large")]),
  locked: agent([exec("echo reading"), exec(post("/locked", "Hello"))]),
};
let [stage, workspace, killedJob] = [];

function query(sql, ...values) {
  using database = new DatabaseSync(storePath(stage.home), { readOnly: true, timeout: 5000 });
  return database.prepare(sql).all(...values);
}

const operationsOf = (path) => query("select * from operations where target like ? order by seq", `%${path}`);
const statesOf = (path) => operationsOf(path).map(({ state }) => state);
const historyOf = (path) =>
  query("select class from journal where run = ? and part = 'effects' order by id", operationsOf(path)[0].id).map(
    (row) => row.class,
  );

function itemOf(path) {
  const [item] = query("select * from review_items where status = 'open' and evidence like ?", `%${path}%`);
  if (!item) throw new Error(`Nothing about ${path} is in review`);
  return item;
}

const modelOf = (name) => `mock/${name.toLowerCase()}`;
const chat = (name, sessionKey) => stage.chat({ model: modelOf(name), sessionKey });
const now = () => ({ kind: "at", at: new Date().toISOString() });

async function addJob(name, { schedule = now(), ...payload } = {}) {
  const turn = {
    kind: "agentTurn",
    message: `Post the news with the token ${SECRET}.`,
    model: modelOf(name),
    fallbacks: [],
  };
  const job = { name, schedule, sessionTarget: "isolated", wakeMode: "now", delivery: { mode: "none" } };
  const { id } = await stage.gateway.call("cron.add", {
    ...job,
    payload: { ...(payload.kind ? {} : turn), timeoutSeconds: JOB_SECONDS, ...payload },
  });
  return id;
}

const endsOk = (jobId) =>
  stage.gateway.eventOf(
    "cron",
    (event) => event.jobId === jobId && event.action === "finished" && event.status === "ok",
  );

beforeAll(async () => {
  const found = ["killed", "killed-chat", "withheld", "reworded", "dropped"].map((name) => ({
    url: `${sandbox.origin}/found/${name}`,
    key_header: "Idempotency-Key",
    lookup: { url: `${sandbox.origin}/found/${name}?key={key}`, proves_absence: true },
  }));
  stage = await startStage({
    scripts: Object.fromEntries(Object.entries(AGENTS).map(([name, { script }]) => [modelOf(name), script])),
    relay: {},
    effects: { settle: "3s", rules: [...found, { url: `${sandbox.origin}/keyed`, key_lifetime: "1h" }] },
    config: {
      channels: { telegram: telegram.config },
      session: { dmScope: "per-channel-peer" },
      commands: { ownerAllowFrom: [`telegram:${OWNER}`] },
      tools: { message: { crossContext: { allowAcrossProviders: true } } },
      mcp: {
        servers: {
          desk: {
            command: process.execPath,
            args: [join(import.meta.dirname, "support/mcp-server.ts"), `${sandbox.origin}/mcp`],
          },
        },
      },
    },
  });
  await chat("idle");
  workspace = join(stage.install.home, ".openclaw/workspace");
  writeFileSync(join(workspace, "post.mjs"), `await fetch("${sandbox.origin}/script", { method: "POST", body: "x" });`);
  writeFileSync(join(workspace, "decide.sh"), `env -u OPENCLAW_SHELL ${clawmend} review approve "$1"`);

  // First, since OpenClaw waits two minutes before it runs the job again. The other scenarios fill that time.
  for (const path of ["/found/killed", "/found/killed-chat"]) sandbox.treat(path, "withhold", "answer");
  killedJob = await addJob("killed", { timeoutSeconds: 120 });
  chat("killedChat").catch(() => {});
  await Promise.all([sandbox.written("/found/killed"), sandbox.written("/found/killed-chat")]);
  await stage.killAndRestart();
  // A job that is added before the scheduler has caught up would be put off too.
  await eventually(async () => {
    const { jobs } = await stage.gateway.call("cron.list");
    if (!(jobs.find(({ id }) => id === killedJob).state.nextRunAtMs > Date.now())) throw new Error("not put off yet");
  });
});

afterAll(() => Promise.all([stage?.close(), sandbox.stop(), telegram.close()]));

describe.concurrent("one write, and no lost file", () => {
  test("a job whose gateway was killed in mid-write", async ({ expect }) => {
    await endsOk(killedJob);
    expect(sandbox.writes("/found/killed")).toHaveLength(1);
    expect(historyOf("/found/killed")).toEqual([
      "prepared",
      "attempted",
      "unknown",
      "reconciling",
      "confirmed",
      "confirmed",
    ]);
    expect(AGENTS.killed.runs.at(-1).results).toEqual([expect.stringContaining("Already done")]);
  });

  test("a chat turn that is resumed after the kill", async ({ expect }) => {
    await eventually(() => expect(AGENTS.killedChat.runs[1]?.done).toBe(true));
    expect(AGENTS.killedChat.runs[1].results[0]).toContain("Already done");
    expect(sandbox.writes("/found/killed-chat")).toHaveLength(1);
  });

  test("a job whose endpoint withholds its answer", async ({ expect }) => {
    sandbox.treat("/found/withheld", "withhold");
    await endsOk(await addJob("withheld"));
    const [write, ...others] = sandbox.writes("/found/withheld");
    expect(others).toEqual([]);
    expect(historyOf("/found/withheld")).toEqual([
      "prepared",
      "attempted",
      "unknown",
      "reconciling",
      "confirmed",
      "confirmed",
    ]);
    const retry = AGENTS.withheld.runs[1];
    expect(retry.prompt).toMatch(/DONE\..*\n.*Ship it/);
    expect(retry.results[0]).toMatch(new RegExp(`Already done.*\\nReceipt: .*${write.id}`));
  });

  test("a retry in other words", async ({ expect }) => {
    sandbox.treat("/found/reworded", "withhold");
    await endsOk(await addJob("reworded"));
    expect(sandbox.writes("/found/reworded")).toHaveLength(1);
    expect(statesOf("/found/reworded")).toEqual(["confirmed", "prepared"]);
    expect(itemOf("/found/reworded").question).toBe("effect_reworded");
  });

  test("writes that succeeded before the job timed out", async ({ expect }) => {
    await endsOk(await addJob("early"));
    expect(sandbox.writes("/early")).toHaveLength(1);
    expect(telegram.sentTo(READER).filter(({ text }) => text.includes("Shipped"))).toHaveLength(1);
    const [posted, sent] = AGENTS.early.runs[1].results;
    expect(posted).toMatch(new RegExp(`Already done[^]*"id":"${sandbox.writes("/early")[0].id}"`));
    expect(sent).toContain("Already done");
  });

  test("a write that is proven absent is tried once more", async ({ expect }) => {
    sandbox.treat("/found/dropped", "drop", "answer");
    await endsOk(await addJob("dropped"));
    expect(sandbox.writes("/found/dropped")).toHaveLength(1);
    expect(historyOf("/found/dropped").slice(-3)).toEqual(["confirmed_absent", "attempted", "confirmed"]);
    expect(AGENTS.dropped.runs[1].prompt).toContain("NOT DONE");
  });

  test("a repeat under the service's idempotency key", async ({ expect }) => {
    sandbox.honourKeys("/keyed");
    sandbox.treat("/keyed", "withhold");
    await endsOk(await addJob("keyed"));
    expect(sandbox.requests("/keyed")).toHaveLength(2);
    expect(sandbox.writes("/keyed")).toHaveLength(1);
    expect(statesOf("/keyed")).toEqual(["confirmed"]);
  });

  test("an unknown write outlives its job, and the owner's approval runs the job once more", async ({ expect }) => {
    sandbox.treat("/review", "drop", "answer");
    const jobId = await addJob("review");
    await endsOk(jobId);
    await stage.gateway.eventOf("cron", (event) => event.jobId === jobId && event.action === "removed");
    expect(AGENTS.review.runs[1].prompt).toContain("UNKNOWN");
    expect(sandbox.requests("/review")).toHaveLength(1);
    const { id } = itemOf("/review");
    await eventually(() =>
      expect(
        telegram
          .sentTo(OWNER)
          .map(({ text }) => text)
          .join(),
      ).toContain(`#${id} `),
    );

    telegram.write(STRANGER, `/clawmend approve ${id}`);
    await eventually(() => expect(telegram.sentTo(STRANGER).at(-1)?.text).toMatch(/authoriz/));
    expect(statesOf("/review")).toEqual(["unknown"]);

    telegram.write(OWNER, `/clawmend approve ${id}`);
    await eventually(() => expect(AGENTS.review.runs[2]?.done).toBe(true));
    expect(AGENTS.review.runs[2].prompt).toContain("APPROVED");
    expect(AGENTS.review.runs[2].prompt).toContain(`Post the news with the token ${SECRET}.`);
    expect(AGENTS.review.runs[2].results[1]).toContain("Already done");
    expect(sandbox.writes("/review")).toHaveLength(1);

    telegram.write(OWNER, `/clawmend approve ${id}`);
    await eventually(() =>
      expect(
        telegram
          .sentTo(OWNER)
          .map(({ text }) => text)
          .join(),
      ).toContain("already approved"),
    );
    expect(AGENTS.review.runs).toHaveLength(3);
  });

  test("a recurring job's retry does not write, and its next occurrence does", async ({ expect }) => {
    const everyMs = 110_000;
    const jobId = await addJob("recurring", { schedule: { kind: "every", everyMs, anchorMs: Date.now() + 2000 } });
    await eventually(() => expect(AGENTS.recurring.runs[2]?.done).toBe(true));
    await stage.gateway.call("cron.remove", { id: jobId });
    expect(AGENTS.recurring.runs[1].results[0]).toContain("Already done");
    expect(AGENTS.recurring.runs[2].prompt).not.toContain("[clawmend]");
    expect(sandbox.writes("/recurring")).toHaveLength(2);
  });

  test("a script that timed out is held on the retry, and a read is not", async ({ expect }) => {
    sandbox.treat("/script", "withhold");
    await endsOk(await addJob("script"));
    expect(sandbox.writes("/script")).toHaveLength(1);
    expect(AGENTS.script.runs[1].results).toEqual([expect.stringContaining("outcome is unknown"), "1"]);
    expect(itemOf("post.mjs").question).toBe("effect_unknown");
  });

  test("a command job with a key for each occurrence", async ({ expect }) => {
    sandbox.treat("/command", "withhold");
    const check = `curl -s ${sandbox.origin}/command | grep -q obj_`;
    const curl = ["curl", "-s", "-d", "x", `${sandbox.origin}/command`];
    const argv = [
      process.execPath,
      CLAWMEND,
      "run",
      "--key",
      "news",
      "--per",
      "occurrence",
      "--check",
      check,
      "--",
      ...curl,
    ];
    await endsOk(await addJob("command", { kind: "command", argv }));
    expect(sandbox.writes("/command")).toHaveLength(1);
  });

  test("a slow command that is backgrounded is settled from its result, and never reaches review", async ({
    expect,
  }) => {
    sandbox.treat("/slow", { slowMs: 20_000 });
    await endsOk(await addJob("slow"));
    expect(AGENTS.slow.runs[0].results[1]).toContain("still running");
    await eventually(() => expect(statesOf("/slow")).toEqual(["confirmed"]));
    expect(historyOf("/slow")).not.toContain("unknown");
    expect(query("select id from review_items where evidence like '%/slow%'")).toEqual([]);
    expect(sandbox.writes("/slow")).toHaveLength(1);
  });

  test("a repeat within a chat turn is held, and a user who asks again gets it", async ({ expect }) => {
    sandbox.treat("/chat", "withhold", "answer");
    const { sessionKey } = await chat("chat");
    expect(AGENTS.chat.runs[0].results.slice(1)).toEqual([
      expect.stringContaining("unknown"),
      expect.stringContaining("in other words"),
    ]);
    expect(sandbox.writes("/chat")).toHaveLength(1);
    await chat("chat", sessionKey);
    expect(sandbox.writes("/chat")).toHaveLength(2);
  });

  test("two messages in one turn both go, and a repeat does not", async ({ expect }) => {
    const { text } = await chat("two");
    expect(
      telegram
        .sentTo(READER)
        .map((one) => one.text.trim())
        .filter((one) => /One|Two/.test(one)),
    ).toEqual(["One", "Two"]);
    expect(text).toBe("Finished.");
  });

  test("a refusal that a pipe hides allows another try, and a 500 does not", async ({ expect }) => {
    sandbox.treat("/refused", "refuse", "answer");
    sandbox.treat("/failed", "fail", "answer");
    await Promise.all([chat("refused"), chat("failed")]);
    expect([statesOf("/refused"), statesOf("/failed")]).toEqual([["confirmed"], ["unknown"]]);
    expect([sandbox.writes("/refused").length, sandbox.writes("/failed").length]).toEqual([1, 1]);
  });

  test("a program that sends the same message twice through /tools/invoke is not held", async ({ expect }) => {
    const args = { action: "send", channel: "telegram", target: String(READER), message: "Disk is full" };
    for (const _ of [1, 2]) {
      await fetch(`http://127.0.0.1:${stage.install.port}/tools/invoke`, {
        method: "POST",
        headers: { authorization: "Bearer test", "content-type": "application/json" },
        body: JSON.stringify({ tool: "message", args }),
      });
    }
    expect(telegram.sentTo(READER).filter(({ text }) => text.includes(args.message))).toHaveLength(2);
  });

  test("an MCP tool", async ({ expect }) => {
    await chat("mcp");
    expect(sandbox.writes("/mcp").map(({ body }) => body.title)).toEqual(["Broken", "Also broken"]);
  });

  test("the agent cannot approve its own item, by the command or through a script", async ({ expect }) => {
    sandbox.treat("/self", "withhold", "answer");
    await chat("selfApproval");
    const [, direct, scripted] = AGENTS.selfApproval.runs[0].results;
    expect(direct).toContain("Only the owner");
    expect(scripted).toContain("/clawmend approve");
    expect(statesOf("/self")).toEqual(["unknown"]);
    expect(sandbox.writes("/self")).toHaveLength(1);
  });

  test("OpenClaw's approval is asked for every try, of the command as the model wrote it", async ({ expect }) => {
    const sessionKey = newSession();
    await stage.gateway.call("sessions.patch", { key: sessionKey, permissionMode: "guarded" });
    const turn = chat("guarded", sessionKey);
    const asked = [];
    for (const decision of ["deny", "allow-once"]) {
      const approval = await eventually(async () => {
        const pending = await stage.gateway.call("exec.approval.list");
        return pending.find(({ id }) => !asked.includes(id)) ?? expect.fail("no approval is pending");
      });
      asked.push(approval.id);
      expect(approval.request.command).not.toContain("clawmend");
      expect(sandbox.requests("/guarded")).toEqual([]);
      await stage.gateway.call("exec.approval.resolve", { id: approval.id, decision });
    }
    await turn;
    expect(historyOf("/guarded")).toEqual(["prepared", "attempted", "confirmed_absent", "attempted", "confirmed"]);
  });

  test("a job that deletes a small project loses nothing", async ({ expect }) => {
    const project = join(workspace, "small");
    plant(project, { "plan.md": "计划", "notes.md": "notes", "site/src/a.js": "a", "site/latest": { linkTo: "src" } });
    const before = contentsOf(project);
    await endsOk(await addJob("smallDelete"));
    expect(existsSync(project)).toBe(false);
    const entries = JSON.parse((await stage.install.clawmend(["trash", "list", "--json"])).stdout);
    const own = entries.filter(({ task }) => task === "smallDelete").reverse();
    expect(own.map(({ cause }) => cause)).toEqual(["delete", "delete", "overwrite", "delete"]);
    for (const { id } of own.slice(0, 3)) await stage.install.clawmend(["trash", "restore", id]);
    expect(contentsOf(project)).toEqual(before);
  });

  test("a job that deletes a large project is held, and runs again once approved", async ({ expect }) => {
    const project = join(workspace, "large");
    plant(project, { "README.md": "readme", "film.mov": 11 * 2 ** 20 });
    await endsOk(await addJob("largeDelete"));
    const { id, question, evidence } = itemOf("/large/");
    expect(AGENTS.largeDelete.runs[0].results).toEqual(Array(2).fill(expect.stringContaining(`review item #${id}`)));
    expect([question, JSON.parse(evidence).size]).toEqual(["action_delete", "11 MB in 2 files"]);
    expect(readdirSync(project)).toEqual(["README.md", "film.mov"]);

    expect((await stage.install.clawmend(["review", "approve", String(id)])).stdout).toContain("runs once more");
    await eventually(() => expect(AGENTS.largeDelete.runs[1]?.done).toBe(true));
    expect(AGENTS.largeDelete.runs[1].prompt).toMatch(/APPROVED.*\n.*rm -rf large/);
    expect(existsSync(project)).toBe(false);
  });
});

test("the agent is offered the skill, which leaves /clawmend to the command", ({ expect }) => {
  expect(stage.install.gatewayOutput()).not.toContain(`"/clawmend" conflicts with`);
  expect(stage.requestsTo(modelOf("two"))[0].text).toContain("may still have taken effect");
});

test("while the ledger cannot be written, a write is blocked and a read goes on", async ({ expect }) => {
  using database = new DatabaseSync(storePath(stage.home), { timeout: 5000 });
  database.exec("begin exclusive");
  await chat("locked");
  expect(AGENTS.locked.runs[0].results).toEqual(["reading", expect.stringMatching(/cannot be written: .*locked/)]);
  expect(sandbox.requests("/locked")).toEqual([]);
});

test("the secret in the commands and in the jobs is in none of our files or messages", async ({ expect }) => {
  const files = readdirSync(stage.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join("");
  const listed = await stage.install.clawmend(["review", "list", "--json"]);
  const told = telegram
    .sentTo(OWNER)
    .map(({ text }) => text)
    .join("");
  for (const text of [stored, listed.stdout]) expect(text).toContain("Authorization: Bearer");
  expect(stored + listed.stdout + told).not.toContain(SECRET);
});
