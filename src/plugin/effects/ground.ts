import { homedir } from "node:os";
import { resolve } from "node:path";
import type { ToolCall } from "../../effects/recognise/call.ts";
import type { Ground } from "../../effects/sensitive/targets/targets.ts";
import { asObject, asString, type JsonObject } from "../../protocols/json.ts";
import type { Runtime, ToolContext } from "../host.ts";
import type { AgentRun } from "./agent-runs.ts";
import { execHostOf, sandboxOf } from "./exec-policy.ts";

const SANDBOX_WORKDIR = "/workspace";

const sessions = new WeakMap<AgentRun, JsonObject>();

/** Where a call's paths lead. `isSealed`: into a sandbox that can change none of the owner's files. */
export function groundOf(
  runtime: Runtime,
  run: AgentRun,
  { tool, params }: ToolCall,
  context: ToolContext,
): Ground & { isSealed?: boolean } {
  const session = sessionOf(runtime, run, context);
  const sandbox = sandboxOf(runtime, context);
  const chosen = { ...params, host: params.host && params.host !== "auto" ? params.host : session.execHost };
  const host = tool === "exec" ? execHostOf(runtime, context, chosen) : sandbox ? "sandbox" : "gateway";
  if (host === "gateway") {
    const own = asString(session.spawnedCwd) || configuredFolder(runtime, context);
    const cwd = own ? resolve(own.replace(/^~(?=[\\/]|$)/, homedir)) : run.cwd;
    return { cwd, env: process.env, shell: process.platform === "win32" ? "powershell" : undefined };
  }
  const elsewhere = { env: {}, host };
  if (host !== "sandbox" || !sandbox) return elsewhere;
  const { workdir = SANDBOX_WORKDIR, binds = [] } = sandbox.docker as { workdir?: string; binds?: string[] };
  const isContainer = /^(docker|podman)$/.test(asString(sandbox.backend) || "docker");
  if (!isContainer || binds.some((bind) => !bind.endsWith(":ro"))) return elsewhere;
  if (sandbox.workspaceAccess !== "rw") return { ...elsewhere, isSealed: true };
  return { cwd: run.cwd, env: { HOME: workdir }, mount: workdir };
}

/** No hook shows it. An isolated job does not use it, and starts in the workspace. */
function configuredFolder(runtime: Runtime, { agentId, sessionKey }: ToolContext): string {
  if (sessionKey.includes(":cron:")) return "";
  const { agents } = runtime.config.current();
  return asString(asObject(agents?.entries?.[agentId]).cwd ?? asObject(agents?.defaults).cwd).trim();
}

/** Read once a run. */
function sessionOf(runtime: Runtime, run: AgentRun, { agentId, sessionKey }: ToolContext): JsonObject {
  const session = sessions.get(run) ?? asObject(runtime.agent.session.getSessionEntry({ agentId, sessionKey }));
  sessions.set(run, session);
  return session;
}
