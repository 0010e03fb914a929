// The part of OpenClaw's plugin API that clawmend uses. OpenClaw is no dependency, so its own types are out of reach.

export type ModelSetting = string | { primary?: string; fallbacks?: string[] };

export interface AgentSettings {
  model?: ModelSetting;
  subagents?: { model?: ModelSetting };
}

export interface ChannelSettings {
  streaming?: { mode?: string; block?: { enabled?: boolean } };
  accounts?: Record<string, ChannelSettings | undefined>;
}

export interface HostConfig {
  agents?: {
    defaults?: AgentSettings & { timeoutSeconds?: number; blockStreamingDefault?: string };
    entries?: Record<string, AgentSettings | undefined>;
  };
  channels?: Record<string, ChannelSettings | undefined>;
  session?: { sendPolicy?: object };
  models?: { providers?: Record<string, { baseUrl?: string; localService?: { healthUrl?: string } }> };
}

export interface SessionEntry {
  modelOverride?: string;
  modelOverrideSource?: string;
  modelSelectionLocked?: boolean;
  spawnedBy?: string;
  chatType?: string;
  sendPolicy?: string;
  delivery?: { context?: Chat };
}

export interface CronPayload {
  model?: string;
  fallbacks?: string[];
  timeoutSeconds?: number;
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
}

export interface AgentEvent {
  runId: string;
  stream: string;
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
  data: { phase?: string; executionSettled?: boolean; fallbackExhaustedFailure?: boolean };
}

export interface Chat {
  channel: string;
  to: string;
  accountId?: string;
  threadId?: string | number;
}

export type SentMessage = Chat & { sessionKey?: string };

export interface Hooks {
  before_model_resolve(event: { prompt: string }, context: RunContext): void;
  model_call_started(event: { runId: string }, context: { trace?: { traceId: string } }): void;
  cron_changed(event: { action: string; jobId: string; job?: { payload?: CronPayload } }): void;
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
  pluginConfig?: { home?: string };
  logger: { warn(message: string): void };
  runtime: Runtime;
  lifecycle: { registerRuntimeLifecycle(owner: { id: string; dispose(): Promise<void> }): void };
  on<Name extends keyof Hooks>(name: Name, handler: Hooks[Name]): void;
  registerService(service: { id: string; start(): Promise<void>; stop(): Promise<void> }): void;
}
