import { asObject, type JsonObject } from "../../protocols/json.ts";
import type { ExecSettings, Runtime, ToolContext } from "../host.ts";

/** Where a command runs: only on the gateway are its files ours to read. */
export function execHostOf(runtime: Runtime, context: ToolContext, params: Record<string, unknown>): string {
  const { agents, tools } = runtime.config.current();
  const configured = [agents?.entries?.[context.agentId]?.tools?.exec?.host, tools?.exec?.host];
  const chosen = [params.host, ...configured].find((host) => host && host !== "auto");
  const host = chosen ? String(chosen) : sandboxOf(runtime, context) ? "sandbox" : "gateway";
  return host === "sandbox" && params.elevated === true ? "gateway" : host;
}

/** The settings of the session's sandbox, if it has one. */
export function sandboxOf(runtime: Runtime, { agentId, sessionKey }: ToolContext): JsonObject | undefined {
  const { agents } = runtime.config.current();
  const [shared, own] = [asObject(agents?.defaults?.sandbox), asObject(agents?.entries?.[agentId]?.sandbox)];
  const mode = own.mode ?? shared.mode ?? "off";
  if (mode === "off" || (mode === "non-main" && /^(global|agent:[^:]+:main)$/.test(sessionKey))) return undefined;
  const dockers = [asObject(shared.docker), asObject(own.docker)];
  return {
    ...shared,
    ...own,
    docker: { ...dockers[0], ...dockers[1], binds: dockers.flatMap(({ binds }) => binds ?? []) },
  };
}

/** An allowlist or a standing grant matches a command to the byte, so one that we add to may need a new approval. */
export async function needsApproval(runtime: Runtime, { agentId, sessionKey }: ToolContext): Promise<boolean> {
  const { agents, tools } = runtime.config.current();
  const session = runtime.agent.session.getSessionEntry({ agentId, sessionKey });
  const { loadExecApprovals } = await import("openclaw/plugin-sdk/exec-approvals-runtime");
  const ofHost = loadExecApprovals();
  const layers: (ExecSettings | undefined)[] = [
    tools?.exec,
    agents?.entries?.[agentId]?.tools?.exec,
    { mode: session?.permissionMode, security: session?.execSecurity, ask: session?.execAsk },
    ofHost.defaults,
    ofHost.agents?.["*"],
    ofHost.agents?.[agentId],
  ];
  return layers.some(
    ({ mode = "full", security = "full", ask = "off" } = {}) => mode !== "full" || security !== "full" || ask !== "off",
  );
}
