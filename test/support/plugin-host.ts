import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextLoop } from "node:timers/promises";
import { readNewest } from "../../src/effects/rows.ts";
import { backlogOf } from "../../src/plugin/effects/backlog.ts";
import plugin from "../../src/plugin/index.ts";
import { listItems } from "../../src/review/queue.ts";
import { readRunNote } from "../../src/store/runs.ts";
import { openStore } from "../../src/store/store.ts";
import { onThisRunsDatabase } from "./postgres.ts";

export const EXITED = (exitCode, aggregated = "") => ({
  details: { status: "completed", exitCode, exitReason: "exit", aggregated },
});
export const ABORTED = { error: "Aborted", details: {} };

/**
 * A simulated gateway around the real plugin, for what a real one cannot be brought to do in good time.
 * As in OpenClaw, a run's hooks go to one copy of the plugin and all else to another.
 */
export async function startHost(options = {}) {
  const { config = {}, effects, file_operations, workspace, dropsLimits, database, sessions = {} } = options;
  const home = options.home ?? onThisRunsDatabase(mkdtempSync(join(tmpdir(), "clawmend-host-")));
  if (database) writeFileSync(join(home, "database.url"), database);
  if (effects || file_operations)
    writeFileSync(join(home, "config.yaml"), JSON.stringify({ effects, file_operations }));
  const [jobs, tasks, listeners, disposers] = [[], [], [], []];
  const scheduler = {
    list: async () => structuredClone(jobs),
    add: async (job, limits) =>
      jobs[
        jobs.push({
          ...job,
          ...(dropsLimits ? {} : limits),
          scheduledToolPolicy: (!dropsLimits && limits.scheduledToolPolicy) || undefined,
        }) - 1
      ],
    update: async (id, patch) =>
      Object.assign(
        jobs.find((job) => job.id === id),
        patch,
      ),
    remove: async (id) =>
      jobs.splice(
        jobs.findIndex((job) => job.id === id),
        1,
      ),
  };

  function load() {
    const copy = {};
    plugin.register({
      pluginConfig: { home },
      logger: { warn: (line) => options.warnings?.push(line) },
      on: (name, handler) => Object.assign(copy, { [name]: handler }),
      registerCommand: ({ handler }) => Object.assign(copy, { command: handler }),
      registerCli: () => {},
      registerService: (service) => Object.assign(copy, { service }),
      lifecycle: { registerRuntimeLifecycle: ({ dispose }) => disposers.push(dispose) },
      runtime: {
        config: { current: () => config },
        state: { resolveStateDir: () => "/state" },
        agent: { session: { getSessionEntry: ({ sessionKey }) => sessions[sessionKey] } },
        events: { onAgentEvent: (listener) => listeners.push(listener) && (() => {}) },
        tasks: { async: { runs: { bindSession: () => ({ list: async () => tasks }) } } },
      },
    });
    return copy;
  }

  let [forRuns, main] = [load(), load()];
  main.gateway_start({}, { getCron: () => scheduler });
  await main.service.start();
  const store = await openStore(home);
  const contexts = [];
  let ids = 0;

  /** The hooks are not waited for, as in OpenClaw. A test that looks at the store has to. */
  const recorded = () => Promise.all(contexts.map((context) => backlogOf(home, context).cleared()));

  async function startRun({
    sessionKey = "agent:main:main",
    sourceTool,
    jobId,
    trigger,
    chat,
    ownHarness = true,
  } = {}) {
    const context = {
      runId: `run-${++ids}`,
      agentId: "main",
      sessionKey,
      jobId,
      trigger,
      workspaceDir: workspace ?? home,
      ...chat,
      inputProvenance: sourceTool && { sourceTool },
    };
    contexts.push(context);
    forRuns.before_model_resolve({ prompt: "Please post the news" }, context);
    const briefing = (await forRuns.before_prompt_build({}, context))?.prependContext;
    if (ownHarness) forRuns.model_call_started({ runId: context.runId }, {});
    await nextLoop();

    let running: unknown;
    async function begin(toolName, params) {
      const verdict = await forRuns.before_tool_call({ toolName, toolCallId: "same", params }, context);
      const end = async ({ error, native, ...result }) => {
        // OpenClaw keeps params by the call's id, so a refusal ends with those of a call that is running.
        const ran = (verdict?.block && running) || verdict?.params || params;
        running = undefined;
        forRuns.after_tool_call({ toolName, toolCallId: "same", params: ran, result, error, ...native }, context);
        await nextLoop();
      };
      if (verdict?.block) await end({ details: { status: "blocked" }, error: verdict.blockReason });
      else running = verdict?.params ?? params;
      return { ...verdict, end };
    }

    return {
      runId: context.runId,
      briefing,
      begin,
      /** What the model is told in place of the result, or "ran". */
      async exec(command, result = EXITED(0)) {
        const call = await begin("exec", { command });
        if (!call.block) await call.end(result);
        return call.blockReason ?? "ran";
      },
      async spawn(childSessionKey) {
        forRuns.subagent_spawned({}, { childSessionKey, requesterSessionKey: sessionKey });
        while (!(await readRunNote(store, `scope:/state:${childSessionKey}`))) await nextLoop();
      },
      end: () =>
        listeners.map((listener) => listener({ runId: context.runId, stream: "lifecycle", data: { phase: "end" } })),
    };
  }

  /** One run of a job. A one-shot that ends well is deleted. */
  async function runJob(job, status, work, ending = {}) {
    if (!jobs.includes(job)) jobs.push(job);
    const runAtMs = Date.now() + ++ids;
    const event = { jobId: job.id, job: { ...job, state: { nextRunAtMs: runAtMs } }, runAtMs };
    main.cron_changed({ ...event, action: "started" });
    await work(await startRun({ sessionKey: `agent:main:cron:${job.id}:run:${ids}`, jobId: job.id }));
    main.cron_changed({
      ...event,
      action: "finished",
      status,
      durationMs: 0,
      nextRunAtMs: runAtMs + 30_000,
      ...ending,
    });
    if (status === "ok") await scheduler.remove(job.id);
    await nextLoop();
  }

  return {
    home,
    jobs,
    tasks,
    scheduler,
    recorded,
    startRun,
    runJob,
    /** Nothing that the hooks remember outlasts it. */
    reload() {
      forRuns = load();
    },
    /** The gateway is down while `meanwhile` runs. */
    async restart(meanwhile) {
      await main.service.stop();
      await meanwhile();
      [forRuns, main] = [load(), load()];
      main.gateway_start({}, { getCron: () => scheduler });
      await main.service.start();
    },
    /** A call that no run makes, as from `/tools/invoke`. */
    invoke: (toolName, params, context) => forRuns.before_tool_call({ toolName, params }, context),
    command: (args) =>
      recorded().then(async () => (await main.command({ args, channel: "telegram", senderId: "7" })).text),
    states: () =>
      recorded().then(async () => (await readNewest(store, undefined, 100)).reverse().map(({ state }) => state)),
    items: () => recorded().then(() => listItems(store, "open", 100)),
    async [Symbol.asyncDispose]() {
      await main.service.stop();
      await Promise.all([...disposers.map((dispose) => dispose()), store.destroy()]);
      if (!options.home) rmSync(home, { recursive: true });
    },
  };
}
