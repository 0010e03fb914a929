// The part of OpenClaw's plugin API that clawmend uses. OpenClaw is no dependency, so its own types are out of reach.

import type { Command } from "commander";
import type { CronEvent, SchedulerContext } from "./host-cron.ts";
import type { BackgroundTask, ToolCallEvent, ToolContext, ToolResultEvent, ToolVerdict } from "./host-tools.ts";

export type * from "./host-cron.ts";
export type * from "./host-tools.ts";

export type ModelSetting = string | { primary?: string; fallbacks?: string[] };

export interface ExecSettings {
  host?: string;
  mode?: string;
  security?: string;
  ask?: string;
}

interface AgentSettings {
  model?: ModelSetting;
  sandbox?: { mode?: string };
  tools?: { exec?: ExecSettings };
  subagents?: { model?: ModelSetting };
}

interface ChannelSettings {
  streaming?: { mode?: string; block?: { enabled?: boolean } };
  accounts?: Record<string, ChannelSettings | undefined>;
}

export interface HostConfig {
  agents?: {
    defaults?: AgentSettings & { timeoutSeconds?: number; blockStreamingDefault?: string };
    entries?: Record<string, AgentSettings | undefined>;
  };
  channels?: Record<string, ChannelSettings | undefined>;
  commands?: { ownerAllowFrom?: (string | number)[] };
  tools?: { exec?: ExecSettings };
  session?: { sendPolicy?: object };
  models?: { providers?: Record<string, { baseUrl?: string; localService?: { healthUrl?: string } }> };
}

export interface SessionEntry {
  sessionId?: string;
  modelOverride?: string;
  modelOverrideSource?: string;
  modelSelectionLocked?: boolean;
  spawnedBy?: string;
  chatType?: string;
  sendPolicy?: string;
  permissionMode?: string;
  execSecurity?: string;
  execAsk?: string;
  delivery?: { context?: Chat };
}

export interface RunContext {
  runId: string;
  agentId: string;
  sessionKey: string;
  sessionId: string;
  modelProviderId: string;
  modelId: string;
  trigger?: string;
  jobId?: string;
  channel?: string;
  chatId?: string;
  accountId?: string;
  workspaceDir?: string;
  inputProvenance?: { kind?: string; sourceTool?: string };
}

export interface AgentEvent {
  runId: string;
  stream: string;
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
  data: { phase?: string; executionSettled?: boolean; fallbackExhaustedFailure?: boolean; error?: unknown };
}

export interface Chat {
  channel: string;
  to: string;
  accountId?: string;
  threadId?: string | number;
}

export type SentMessage = Chat & { sessionKey?: string };

type Later<Value> = Value | Promise<Value>;

export interface CommandContext {
  args?: string;
  channel: string;
  senderId?: string;
}

interface Hooks {
  before_model_resolve(event: { prompt: string }, context: RunContext): void;
  model_call_started(event: { runId: string }, context: { trace?: { traceId: string } }): void;
  before_prompt_build(event: unknown, context: RunContext): Later<{ prependContext: string } | undefined>;
  before_tool_call(event: ToolCallEvent, context: Partial<ToolContext>): Later<ToolVerdict | undefined>;
  after_tool_call(event: ToolResultEvent, context: Partial<ToolContext>): void;
  subagent_spawned(event: unknown, context: { childSessionKey: string; requesterSessionKey: string }): void;
  subagent_ended(event: { outcome?: string; error?: string }): void;
  gateway_start(event: unknown, context: SchedulerContext): void;
  cron_reconciled(event: unknown, context: SchedulerContext): void;
  cron_changed(event: CronEvent): void;
  message_sent(
    event: { to: string; success: boolean; sessionKey?: string },
    context: { channelId: string; accountId?: string },
  ): void;
}

interface AuthStore {
  usageStats?: Record<string, { cooldownUntil?: number; disabledUntil?: number } | undefined>;
}

export interface Runtime {
  config: { current(): HostConfig };
  agent: {
    resolveAgentDir(config: HostConfig, agentId: string): string;
    session: { getSessionEntry(session: { agentId: string; sessionKey: string }): SessionEntry | undefined };
  };
  events: { onAgentEvent(listener: (event: AgentEvent) => void): () => void };
  state: { resolveStateDir(): string };
  tasks: { async: { runs: { bindSession(session: { sessionKey: string }): { list(): Promise<BackgroundTask[]> } } } };
  llm: {
    acquireLocalService(target: { providerId: string; baseUrl: string }): Promise<{ release(): void } | undefined>;
  };
  modelAuth: {
    ensureAuthProfileStore(agentDir: string, options: { readOnly: true; allowKeychainPrompt: false }): AuthStore;
    resolveAuthProfileOrder(query: { cfg: HostConfig; store: AuthStore; provider: string }): string[];
  };
  modelConfig: {
    resolveDefaultModelForAgent(query: { cfg: HostConfig; agentId: string }): { provider: string; model: string };
    resolveAllowedModelRef(query: {
      cfg: HostConfig;
      catalog: [];
      raw: string;
      defaultProvider: string;
      agentId: string;
    }): { ref?: { provider: string; model: string } };
  };
}

export interface PluginApi {
  rootDir: string;
  registrationMode?: string;
  pluginConfig?: { home?: string };
  logger: { warn(message: string): void };
  runtime: Runtime;
  lifecycle: { registerRuntimeLifecycle(owner: { id: string; dispose(): Promise<void> }): void };
  on<Name extends keyof Hooks>(name: Name, handler: Hooks[Name], options?: { priority: number }): void;
  registerCommand(command: {
    name: string;
    description: string;
    acceptsArgs: true;
    requiredScopes: string[];
    handler(context: CommandContext): Promise<{ text: string }>;
  }): void;
  registerCli(
    registrar: (context: { program: Command }) => void,
    options: { descriptors: { name: string; description: string; hasSubcommands: boolean }[] },
  ): void;
  registerService(service: { id: string; start(): Promise<void>; stop(): Promise<void> }): void;
}
