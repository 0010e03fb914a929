import { findHome } from "../config/home.ts";
import { createBackground } from "./background.ts";
import type { PluginApi } from "./host.ts";
import { noteJob, noteModelCall, noteRun } from "./notes.ts";
import { registerService } from "./service.ts";

/** No handler returns its work, so no turn ever waits for the plugin. */
function register(api: PluginApi): void {
  const background = createBackground(api.pluginConfig?.home ?? findHome(), (message) => api.logger.warn(message));
  const describe = "describe a run to its relay";

  api.on("cron_changed", ({ action, jobId, job }) => {
    const payload = job?.payload;
    if (action === "started" && payload) void background.withStore(describe, (store) => noteJob(store, jobId, payload));
  });
  api.on("before_model_resolve", ({ prompt }, run) => {
    void background.withStore(describe, (store) => noteRun(store, api.runtime, run, prompt));
  });
  api.on("model_call_started", ({ runId }, { trace }) => {
    if (trace) void background.withStore(describe, (store) => noteModelCall(store, runId, trace.traceId));
  });
  registerService(api, background);
  api.lifecycle.registerRuntimeLifecycle({ id: "clawmend", dispose: background.close });
}

export default { id: "clawmend", name: "clawmend", register };
