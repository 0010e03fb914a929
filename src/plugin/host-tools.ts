// OpenClaw's tool hooks, as far as the plugin uses them.

export interface ToolContext {
  runId: string;
  agentId: string;
  sessionKey: string;
}

export interface ToolCallEvent {
  toolName: string;
  toolCallId?: string;
  toolKind?: string;
  params: Record<string, unknown>;
  derivedPaths?: string[];
}

export interface ToolResultEvent extends ToolCallEvent {
  /** `{ content, details }` from OpenClaw's own tools. Another harness gives the content alone. */
  result?: unknown;
  durationMs?: number;
  /** Absent for a command that exits with a code other than 0. */
  error?: string;
}

export type ToolVerdict = { params: Record<string, unknown> } | { block: true; blockReason: string };

/** A backgrounded command, in OpenClaw's list of tasks. */
export interface BackgroundTask {
  /** The command's process session. */
  sourceId?: string;
  status: string;
  error?: string;
}
