import { join } from "node:path";
import { type Account, type GatewayService, mustRun, type ServiceState, textOrNothing } from "./service.ts";

/** The column of `/Query /V /FO CSV` that is a number in every language, unlike the status. */
const LAST_RESULT = 6;
const RESULTS: Record<number, "running" | "stopped"> = {
  0: "stopped",
  267009: "running",
  // It has never run; it was ended by a user; its console was closed.
  267011: "stopped",
  267014: "stopped",
  3221225786: "stopped",
  // A second start was refused.
  2147946720: "running",
  2147750687: "running",
};

/** Where OpenClaw fell back to the Startup folder, the script is there but the task's state is unknown. */
export function scheduledTasks({ stateDir, profile, env, run }: Account): GatewayService[] {
  const name = env.OPENCLAW_WINDOWS_TASK_NAME?.trim() || `OpenClaw Gateway${profile ? ` (${profile})` : ""}`;
  const script = textOrNothing(
    env.OPENCLAW_TASK_SCRIPT || join(stateDir, env.OPENCLAW_TASK_SCRIPT_NAME || "gateway.cmd"),
  );
  if (script === undefined) return [];
  const settings = Array.from(script.matchAll(/^set "([^=]+)=(.*)"\r?$/gm), ([, key, value = ""]) => [
    key,
    value.replace(/\^([\^"!])|%(%)/g, "$1$2"),
  ]);
  const lastLine = script.trim().split("\n").at(-1) ?? "";
  const start = (): Promise<void> => mustRun(run, "schtasks", ["/Run", "/TN", name]);

  const service: GatewayService = {
    manager: "schtasks",
    name,
    command: Array.from(lastLine.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word),
    environment: Object.fromEntries(settings),
    async state() {
      const { code, stdout, stderr } = await run("schtasks", ["/Query", "/TN", name, "/V", "/FO", "CSV", "/NH"]);
      const result = Number.parseInt(stdout.trim().split('","')[LAST_RESULT] ?? "", 10);
      return code === 0 && !Number.isNaN(result) ? stateOf(result >>> 0) : { state: "unknown", reason: stderr.trim() };
    },
    start,
    async restart() {
      await run("schtasks", ["/End", "/TN", name]);
      await start();
    },
    // The task keeps none: its supervisor writes a failure to OpenClaw's log.
    recentOutput: async () => "",
  };
  return [service];
}

function stateOf(result: number): ServiceState {
  const state = RESULTS[result];
  return state ? { state } : { state: "failed", exitCode: result };
}
