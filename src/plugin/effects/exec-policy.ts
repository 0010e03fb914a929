import type { ExecSettings, Runtime, ToolContext } from "../host.ts";

/** Where a command runs: only on the gateway are its files ours to read. */
export function execHostOf(runtime: Runtime, { agentId }: ToolContext, params: Record<string, unknown>): string {
  const { agents, tools } = runtime.config.current();
  const agent = agents?.entries?.[agentId];
  const chosen = [params.host, agent?.tools?.exec?.host, tools?.exec?.host].find((host) => host && host !== "auto");
  if (chosen) return String(chosen);
  return (agent?.sandbox?.mode ?? agents?.defaults?.sandbox?.mode ?? "off") === "off" ? "gateway" : "sandbox";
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
