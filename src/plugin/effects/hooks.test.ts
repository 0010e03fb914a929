import { setTimeout as sleep } from "node:timers/promises";
import { describe, test, vi } from "vitest";
import { EVERYDAY_COMMANDS } from "../../../test/support/everyday-commands.ts";
import { ABORTED, EXITED, startHost } from "../../../test/support/plugin-host.ts";
import { ON_POSTGRES } from "../../../test/support/postgres.ts";
import { openLedger } from "../../effects/ledger.ts";
import { resolve } from "../../effects/resolve.ts";

vi.mock("openclaw/plugin-sdk/exec-approvals-runtime", () => ({ loadExecApprovals: () => ({}) }));
vi.mock("openclaw/plugin-sdk/system-event-runtime", () => ({ peekSystemEventEntries: () => [] }));
// A loaded machine is slower than a turn's patience, which brief.test.ts tests.
vi.mock("../../store/promptly.ts", () => ({ promptly: (work) => work }));
// Each host opens five pools, and the server's connections are limited.
vi.setConfig({ maxConcurrency: ON_POSTGRES ? 5 : 30 });

const post = (text, url = "https://api.test/notes") => `curl -sS ${url} -d 'text=${text}'`;
const POST = post("one");
const RUNNING = { details: { status: "running", sessionId: "calm-otter" } };
const POLICY = { version: 1, mode: "account", ownerSessionKey: "agent:main:x", ownerAccountId: "default" };
const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 50 });
const oneShot = (more) => ({
  id: "j",
  name: "news",
  enabled: true,
  schedule: { kind: "at", at: "2027-01-04T08:00:00Z" },
  payload: { kind: "agentTurn", message: "Post the news" },
  delivery: { mode: "announce" },
  ...more,
});

describe.concurrent("scopes", () => {
  test("no everyday command is held or recorded, not even on a retry after it timed out", async ({ expect }) => {
    await using host = await startHost();
    const job = oneShot();
    await host.runJob(job, "error", async (run) => {
      await run.exec(POST, ABORTED);
      for (const command of EVERYDAY_COMMANDS) await run.exec(command, ABORTED);
    });
    await host.runJob(job, "ok", async (run) => {
      expect(run.briefing).toContain("UNKNOWN");
      for (const command of EVERYDAY_COMMANDS) expect(await run.exec(command), command).toBe("ran");
    });
    expect(EVERYDAY_COMMANDS.length).toBeGreaterThanOrEqual(100);
    expect(await host.states()).toEqual(["unknown"]);
  });

  test("a subagent shares its parent's scope, across the job's retry", async ({ expect }) => {
    await using host = await startHost();
    const job = oneShot();
    const told = [];
    for (const [status, sessionKey] of [
      ["error", "agent:main:subagent:a"],
      ["ok", "agent:main:subagent:b"],
    ]) {
      await host.runJob(job, status, async (run) => {
        await run.spawn(sessionKey);
        told.push(await (await host.startRun({ sessionKey })).exec(POST));
      });
    }
    expect(told).toEqual(["ran", expect.stringContaining("Already done")]);
  });

  test("a run that a command's end wakes inherits an unknown write, and not one that it saw succeed", async ({
    expect,
  }) => {
    await using host = await startHost();
    const wake = () => host.startRun({ sourceTool: "exec" });
    await (await host.startRun()).exec(POST);
    expect(await (await wake()).exec(POST, ABORTED)).toBe("ran");
    expect(await (await wake()).exec(POST)).toContain("outcome is unknown");
  });

  test("a watcher's later wakes leave an old unknown write behind", async ({ expect }) => {
    await using host = await startHost();
    await (await host.startRun()).exec(POST, ABORTED);
    const told = [];
    for (const _ of [1, 2, 3]) {
      await host.recorded();
      await sleep(20);
      told.push(await (await host.startRun({ sourceTool: "exec" })).exec(post("done", "https://chat.test/send")));
    }
    expect(told).toEqual(["ran", "ran", "ran"]);
  });

  test.for(["exec", "subagent_settle"])(
    "a heartbeat does not part a turn from its %s",
    async (sourceTool, { expect }) => {
      await using host = await startHost();
      await (await host.startRun()).exec(POST, ABORTED);
      await host.startRun({ trigger: "heartbeat" });
      expect(await (await host.startRun({ sourceTool })).exec(POST)).toContain("outcome is unknown");
    },
  );

  test("a subagent that starts before its spawn is reported shares the scope, and its next run does not", async ({
    expect,
  }) => {
    await using host = await startHost();
    const sessionKey = "agent:main:subagent:a";
    const parent = await host.startRun();
    await parent.exec(POST, ABORTED);
    const child = await host.startRun({ sessionKey });
    await parent.spawn(sessionKey);
    expect(await child.exec(POST)).toContain("outcome is unknown");
    expect(await (await host.startRun({ sessionKey })).exec(POST)).toBe("ran");
  });

  test("a turn that is resumed after a restart does not deploy again", async ({ expect }) => {
    await using host = await startHost();
    await (await host.startRun()).exec("vercel deploy --prod");
    const resumed = await host.startRun({ sourceTool: "main_session_restart_recovery" });
    await resumed.exec("git status");
    expect(await resumed.exec("vercel deploy --prod")).toContain("Already done");
  });

  test("a model may insist on repeating a success that it knows of, and on nothing else", async ({ expect }) => {
    await using host = await startHost();
    const job = oneShot();
    const other = post("one", "https://api.test/other");
    await host.runJob(job, "error", async (run) => {
      await run.exec(POST);
      expect(await run.exec(POST)).toMatch(/Already done.*clawmend again/s);
      expect(await run.exec("clawmend again")).toContain("Noted");
      expect([await run.exec(POST), await run.exec(POST)]).toEqual(["ran", "ran"]);
      await run.exec(other, ABORTED);
    });
    await host.runJob(job, "ok", async (run) => {
      for (const command of [other, POST]) {
        expect(await run.exec(command)).not.toContain("clawmend again");
        expect(await run.exec("clawmend again")).toContain("changes nothing");
      }
    });
    expect(await host.states()).toEqual(["confirmed", "confirmed", "confirmed", "unknown"]);
  });

  test("a script that failed is closed when its job has ended", async ({ expect }) => {
    await using host = await startHost();
    await host.runJob(oneShot(), "ok", (run) => run.exec("python3 prices.py", EXITED(1)));
    await eventually(async () => expect([await host.states(), await host.items()]).toEqual([["abandoned"], []]));
  });

  test("a call that cannot be read still runs", async ({ expect }) => {
    await using host = await startHost();
    expect((await (await host.startRun()).begin("exec", undefined)).block).toBeUndefined();
  });

  test("a resumed turn is the latest turn, not the one before it", async ({ expect }) => {
    await using host = await startHost();
    await (await host.startRun()).exec(POST);
    await host.startRun();
    expect(await (await host.startRun({ sourceTool: "main_session_restart_recovery" })).exec(POST)).toBe("ran");
  });

  test("a developer's requests to a local server are free once code has been edited", async ({ expect }) => {
    await using host = await startHost();
    const run = await host.startRun();
    const local = post("one", "http://localhost:3000/users");
    for (const command of [local, POST]) await run.exec(command, ABORTED);
    await (await run.begin("write", { path: "notes.md" })).end({});
    expect(await run.exec(local)).toContain("unknown");
    await (await run.begin("edit", { path: "src/server.ts" })).end({});
    expect([await run.exec(local), await run.exec(POST)]).toEqual(["ran", expect.stringContaining("unknown")]);
  });

  test.for([
    { runId: "cron-trigger:j:1", sessionKey: "agent:main:cron:j:trigger" },
    { sessionKey: "agent:main:main" },
    {},
  ])(
    "a call in %o, whose result OpenClaw never reports, is not recorded, and still cannot decide an item",
    async (context, { expect }) => {
      await using host = await startHost();
      expect(await host.invoke("exec", { command: POST }, context)).toBeUndefined();
      expect(await host.invoke("exec", { command: "clawmend review approve 1" }, context)).toHaveProperty("block");
      expect(await host.states()).toEqual([]);
    },
  );

  test("effects.guard: false holds nothing", async ({ expect }) => {
    await using host = await startHost({ effects: { guard: false } });
    const run = await host.startRun();
    expect([await run.exec(POST, ABORTED), await run.exec(POST), await host.states()]).toEqual(["ran", "ran", []]);
  });
});

describe.concurrent("changing a command", () => {
  const STRIPE = "curl https://api.stripe.com/v1/charges -d amount=100";
  test.for([
    ["by default", {}, true, POST, /%\{http_code\}/],
    ["under another harness", {}, false, STRIPE, undefined],
    ["under approvals", { tools: { exec: { mode: "ask" } } }, true, POST, undefined],
    ["under approvals, for a key", { tools: { exec: { mode: "ask" } } }, true, STRIPE, /Idempotency-Key/],
    ["on a paired node", { tools: { exec: { host: "node" } } }, true, POST, undefined],
  ])("%s", async ([, config, ownHarness, command, added], { expect }) => {
    await using host = await startHost({ config });
    const { params } = await (await host.startRun({ ownHarness })).begin("exec", { command, yieldMs: 5 });
    expect(params).toEqual(added && { command: expect.stringMatching(added), yieldMs: 5 });
  });
});

describe.concurrent("results", () => {
  test.for([
    [
      "a timeout",
      {
        details: {
          status: "failed",
          exitCode: null,
          exitSignal: "SIGTERM",
          exitReason: "overall-timeout",
          timedOut: true,
          aggregated: "",
        },
        error: "failed",
      },
      "unknown",
    ],
    [
      "a denied approval",
      {
        details: { status: "failed", exitCode: null, aggregated: "Exec denied (gateway id=1, user-denied): curl" },
        error: "Exec denied",
      },
      "confirmed_absent",
    ],
    [
      "a command that prints a denial and is killed",
      {
        details: {
          status: "failed",
          exitCode: null,
          exitSignal: "SIGKILL",
          exitReason: "signal",
          aggregated: "Exec denied",
        },
      },
      "unknown",
    ],
    ["another plugin's block", { details: { status: "blocked" }, error: "no" }, "confirmed_absent"],
    ["a shape that we do not know", { details: { status: "approval-pending" } }, "unknown"],
    [
      "curl's exit 28",
      EXITED(28, "curl: (28) Operation timed out after 1000 milliseconds with 0 bytes received"),
      "unknown",
    ],
  ])("%s", async ([, result, state], { expect }) => {
    await using host = await startHost();
    await (await host.startRun()).exec(POST, result);
    expect(await host.states()).toEqual([state]);
  });

  test.for([
    ["Claude's success", POST, { result: "ok", durationMs: 5 }, "confirmed"],
    ["Claude's failure", POST, { result: "Exit code 7\ncurl: (7) Failed to connect", error: "x" }, "confirmed_absent"],
    ["Claude's timeout", POST, { result: "Command timed out after 2m 0s", error: "x" }, "unknown"],
    ["Codex's success", POST, { result: '{"id":"note_1"}' }, "confirmed"],
    ["Codex's failure", "vercel deploy", { result: "Error: fetch failed" }, "unknown"],
  ])("another harness: %s", async ([, command, native, state], { expect }) => {
    await using host = await startHost();
    await (await host.startRun({ ownHarness: false })).exec(command, { native });
    expect(await host.states()).toEqual([state]);
  });

  test.for(["docker push site", "clawmend review approve 1"])(
    "a refusal of `%s` does not free the running call whose id it shares",
    async (command, { expect }) => {
      await using host = await startHost();
      const run = await host.startRun();
      const running = await run.begin("exec", { command: "docker push site" });
      expect(await run.exec(command)).toContain("not run");
      expect(await host.states()).toEqual(["attempted"]);
      await running.end(EXITED(0));
      expect(await host.states()).toEqual(["confirmed"]);
    },
  );

  test("calls that share an id each get their own result", async ({ expect }) => {
    await using host = await startHost();
    const run = await host.startRun();
    const commands = [POST, "ls", post("two")];
    const [first, read, second] = await Promise.all(commands.map((command) => run.begin("exec", { command })));
    await read.end(EXITED(0));
    await second.end(ABORTED);
    expect(await host.states()).toEqual(["attempted", "unknown"]);
    await first.end(EXITED(0));
    expect(await host.states()).toEqual(["confirmed", "unknown"]);
  });

  test("a run that ends with no result leaves its write unknown", async ({ expect }) => {
    await using host = await startHost();
    const run = await host.startRun();
    await run.begin("exec", { command: POST });
    run.end();
    await eventually(async () => expect(await host.states()).toEqual(["unknown"]));
  });

  test("a backgrounded command outlives its run, and the model's poll settles it", async ({ expect }) => {
    await using host = await startHost();
    const run = await host.startRun();
    host.tasks.push({ sourceId: "calm-otter", status: "running" });
    await run.exec("vercel deploy --prod", RUNNING);
    run.end();
    await sleep(5000);
    expect(await host.states()).toEqual(["attempted"]);
    await (await run.begin("process", { action: "poll" })).end({
      details: { ...EXITED(0).details, sessionId: "calm-otter" },
    });
    expect(await host.states()).toEqual(["confirmed"]);
  });

  test.for([
    [{ status: "succeeded" }, "confirmed"],
    [{ status: "failed", error: "Command failed (exit code 1)" }, "unknown"],
    [{ status: "timed_out" }, "unknown"],
    [{ status: "succeeded", sourceId: "another" }, "unknown"],
  ])("a backgrounded command whose task is %o is %s", async ([task, state], { expect }) => {
    await using host = await startHost();
    host.tasks.push({ sourceId: "calm-otter", ...task });
    await (await host.startRun()).exec("vercel deploy --prod", RUNNING);
    await eventually(async () => expect(await host.states()).toEqual([state]));
  });
});

describe.concurrent("an approval", () => {
  async function unknownAndOver(host, job) {
    await host.runJob(job, "ok", (run) => run.exec(POST, ABORTED));
    return host.command(`approve ${(await host.items())[0].id}`);
  }

  test("copies the job with its limits, once, and asks again if that run leaves the write out", async ({ expect }) => {
    await using host = await startHost();
    const job = oneShot({
      scheduledToolPolicy: POLICY,
      owner: { accountId: "default" },
      runtimeAuthority: { grants: 1 },
    });
    expect(await unknownAndOver(host, job)).toContain("runs once more");
    await eventually(() =>
      expect(host.jobs).toMatchObject([
        { enabled: true, scheduledToolPolicy: POLICY, payload: job.payload, delivery: job.delivery },
      ]),
    );
    expect(host.jobs[0]).not.toHaveProperty("runtimeAuthority");
    await host.runJob(host.jobs[0], "ok", async (run) => expect(run.briefing).toContain("APPROVED"));
    await sleep(1500);
    expect([host.jobs, await host.items()]).toMatchObject([[], [{ question: "effect_absent" }]]);
  });

  test("never runs a copy that would be trusted more than its job", async ({ expect }) => {
    await using host = await startHost({ dropsLimits: true });
    await unknownAndOver(host, oneShot({ scheduledToolPolicy: POLICY }));
    await eventually(async () =>
      expect((await host.items())[0]?.evidence.reason).toContain("would not have its limits"),
    );
    expect(host.jobs).toEqual([]);
  });

  test("leaves it to OpenClaw's own retry where one is due", async ({ expect }) => {
    await using host = await startHost();
    const job = oneShot();
    await host.runJob(job, "error", (run) => run.exec(POST, ABORTED));
    await host.command("批准 ＃１");
    await sleep(1500);
    expect(host.jobs).toEqual([job]);
    await host.runJob(job, "ok", async (run) => expect(await run.exec(POST)).toBe("ran"));
    await sleep(1500);
    expect([host.jobs, await host.items()]).toEqual([[], []]);
  });

  test("copies the job as it is now, and does not wait for a slot that is no retry", async ({ expect }) => {
    await using host = await startHost();
    const job = oneShot({ schedule: { kind: "every", everyMs: 3_600_000 } });
    await host.runJob(job, "error", (run) => run.exec(POST, ABORTED));
    Object.assign(job, { payload: { kind: "agentTurn", toolsAllow: ["read"] }, state: { nextRunAtMs: 9e12 } });
    await host.command("approve 1");
    await eventually(() => expect(host.jobs[1]).toMatchObject({ enabled: true, payload: job.payload }));
  });

  test("is needed before a job that the owner has switched off runs again", async ({ expect }) => {
    await using host = await startHost();
    const job = oneShot();
    await host.runJob(job, "error", (run) => run.exec(POST, ABORTED));
    await host.runJob(job, "error", (run) => run.exec(POST));
    job.enabled = false;
    await using ledger = await openLedger(host.home);
    await resolve(ledger, (await host.items())[0].subject, { is: "absent" }, "owner");
    await eventually(async () => expect((await host.items())[0]?.evidence.reason).toContain("switched off"));
    expect(host.jobs).toEqual([job]);
  });

  test.for(["approve", "approve all", "approve 1 2", "yes 1", "constructor 1"])(
    "is not given by %j",
    async (args, { expect }) => {
      await using host = await startHost();
      await (await host.startRun()).exec(POST, ABORTED);
      expect(await host.command(args)).toContain("approve N");
      expect(await host.states()).toEqual(["unknown"]);
    },
  );
});
