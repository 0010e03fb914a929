import { followFile } from "../config/follow-file.ts";
import { findHome } from "../config/home.ts";
import { configPath, loadConfig } from "../config/load.ts";
import { configSchema } from "../config/schema.ts";
import { createLazyLedger } from "../effects/ledger.ts";
import { createBackground } from "./background.ts";
import { createGuard } from "./effects/guard.ts";
import { guardToolCalls } from "./effects/hooks.ts";
import { registerReviewCommand } from "./effects/owner.ts";
import { followScheduler } from "./effects/scheduler.ts";
import { createUpkeep } from "./effects/upkeep.ts";
import { registerHealCommand } from "./heal-command.ts";
import type { PluginApi } from "./host.ts";
import { noteJob, noteModelCall, noteRun } from "./notes.ts";
import { registerService } from "./service.ts";
import { tellWatchOfFailures } from "./tell-watch.ts";
import { noteWhence } from "./whence.ts";

/** The handlers here return no work, so a model call never waits for them. */
function register(api: PluginApi): void {
  const home = api.pluginConfig?.home ?? findHome();
  registerHealCommand(api, home);
  // OpenClaw only wants the names of our commands, and offers no runtime.
  if (api.registrationMode === "cli-metadata") return;
  const log = (message: string): void => api.logger.warn(message);
  const background = createBackground(home, log);
  const tellWatch = tellWatchOfFailures(api, home, background);
  const config = followFile(configPath(home), () => loadConfig(home), configSchema.parse({}), log);
  const ledger = createLazyLedger(home);
  const guard = createGuard(api.runtime, ledger, home, config.recent, background);
  const runs = guardToolCalls(api, guard, background);
  const jobs = followScheduler(api, home, ledger, (error) => background.warn("note a job's run", error));
  const describe = "describe a run to its relay";

  api.on("cron_changed", (event) => {
    const { action, jobId, job } = event;
    const note = job?.payload && { ...job.payload, name: job.name };
    if (action === "started" && note) void background.withStore(describe, (store) => noteJob(store, jobId, note));
    jobs.onEvent(event);
  });
  api.on("before_model_resolve", ({ prompt }, run) => {
    void background.withStore(describe, (store) => noteRun(store, api.runtime, run, prompt));
    void background.withStore(describe, (store) => noteWhence(store, api.runtime, home, run));
    runs.onRun(run, prompt);
  });
  api.on("model_call_started", ({ runId }, { trace }) => {
    if (trace) void background.withStore(describe, (store) => noteModelCall(store, runId, trace.traceId));
    runs.onModelCall(runId);
  });
  registerReviewCommand(api, ledger, home);
  registerService(api, home, background, createUpkeep(guard, jobs.scheduler), tellWatch);
  api.lifecycle.registerRuntimeLifecycle({
    id: "clawmend",
    dispose: async () => void (await Promise.all([background.close(), ledger.close()])),
  });
}

export default { id: "clawmend", name: "clawmend", register };
