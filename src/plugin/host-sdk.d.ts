// OpenClaw resolves these for its plugins at run time.

declare module "openclaw/plugin-sdk/channel-outbound" {
  export function sendDurableMessageBatch(batch: {
    cfg: unknown;
    channel: string;
    to: string;
    accountId?: string;
    threadId?: string | number;
    payloads: { text: string; isError?: true }[];
  }): Promise<{ status: string }>;
}

declare module "openclaw/plugin-sdk/session-transcript-runtime" {
  export function appendAssistantMirrorMessageByIdentity(message: {
    config: unknown;
    agentId: string;
    sessionKey: string;
    sessionId: string;
    idempotencyKey: string;
    text: string;
  }): Promise<{ ok: boolean; reason?: string }>;
}

declare module "openclaw/plugin-sdk/exec-approvals-runtime" {
  type Policy = { security?: string; ask?: string };
  export function loadExecApprovals(): { defaults?: Policy; agents?: Record<string, Policy | undefined> };
}

declare module "openclaw/plugin-sdk/system-event-runtime" {
  export function peekSystemEventEntries(sessionKey: string): { text: string; contextKey?: string }[];
}

declare module "openclaw/plugin-sdk/process-runtime" {
  export function runCommandWithTimeout(
    argv: string[],
    options: { env: NodeJS.ProcessEnv; onOutputChunk(chunk: Buffer, stream: "stdout" | "stderr"): void },
  ): Promise<{ code: number | null }>;
}
