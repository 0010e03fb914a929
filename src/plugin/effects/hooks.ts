import { OWN_REVIEW_MESSAGE } from "../../effects/gate/messages.ts";
import { touchesReview } from "../../effects/recognise/own-review.ts";
import { languageOf } from "../../journal/language.ts";
import type { Background } from "../background.ts";
import type { PluginApi, RunContext, ToolCallEvent, ToolContext } from "../host.ts";
import { createAfterCall } from "./after-call.ts";
import { createAgentRuns } from "./agent-runs.ts";
import { beforeCall } from "./before-call.ts";
import { brief } from "./brief.ts";
import type { Guard } from "./guard.ts";
import { openCallOf } from "./open-calls.ts";
import { causeOf, isFreshTurn, noteScope } from "./scopes.ts";

export interface RunHooks {
  onRun(run: RunContext, prompt: string): void;
  onModelCall(runId: string): void;
}

/** Guards the agent's tool calls. The hooks that the relay needs as well are registered by the caller. */
export function guardToolCalls(api: PluginApi, guard: Guard, background: Background): RunHooks {
  const runs = createAgentRuns(() => api.runtime.state.resolveStateDir());
  const afterCall = createAfterCall(guard);

  function onCall(event: ToolCallEvent, context: Partial<ToolContext>): ReturnType<typeof beforeCall> {
    try {
      if (isWrapper(event)) return undefined;
      if (touchesReview({ tool: event.toolName, params: event.params }, guard.home)) {
        if (isInRun(context)) runs.of(context).calls.push({ ...openCallOf(event), blocked: true });
        return { block: true, blockReason: OWN_REVIEW_MESSAGE };
      }
      return isInRun(context) ? beforeCall(guard, runs.of(context), event, context) : undefined;
    } catch (error) {
      // OpenClaw blocks a call whose hook throws, and nothing says that this one writes.
      return void guard.warn("read a tool call", error);
    }
  }

  api.on("before_prompt_build", (_, context) => {
    const run = runs.of(context);
    run.cwd = context.workspaceDir;
    run.cause = causeOf(context.inputProvenance);
    if (!guard.config().guard && !guard.fileOperations().guard) return undefined;
    if (!isFreshTurn(run)) return brief(guard, run);
    run.scope ??= guard.turnScope(run);
    // A heartbeat that writes nothing must not come between a turn and what resumes it.
    return context.trigger === "heartbeat" ? undefined : void guard.noteScope(run);
  });
  api.on("subagent_spawned", (_, { childSessionKey, requesterSessionKey }) => {
    const parent = runs.latestIn(requesterSessionKey);
    const scope = parent && (parent.scope ?? guard.turnScope(parent));
    const note = runs.noteKeyOf(childSessionKey);
    if (scope) void background.withStore("note a subagent's scope", (store) => noteScope(store, note, scope));
  });
  // First of all plugins, so that another's change to a call wins over ours as it would without us.
  api.on("before_tool_call", onCall, { priority: 1000 });
  api.on("after_tool_call", (event, context) => {
    if (isInRun(context)) afterCall(runs.of(context), event);
  });

  return {
    onRun(context, prompt) {
      const { jobId, workspaceDir, channel, chatId } = context;
      const run = runs.of(context);
      run.jobId ??= jobId;
      run.usesOwnHarness = false;
      run.cwd = workspaceDir;
      run.chat = channel && chatId ? { channel, to: chatId } : undefined;
      run.language = languageOf(prompt) ?? run.language;
    },
    onModelCall(runId) {
      // Only OpenClaw's own harness reports its model calls.
      const run = runs.find(runId);
      if (run) run.usesOwnHarness = true;
    },
  };
}

/** OpenClaw never reports how a call from `/tools/invoke`, a `script` job or a trigger ends, so it cannot be guarded. */
function isInRun(context: Partial<ToolContext>): context is ToolContext {
  const { runId, sessionKey } = context;
  return runId !== undefined && sessionKey !== undefined && !runId.startsWith("cron-trigger:");
}

/** The calls inside these fire the hooks themselves. */
function isWrapper({ toolName, toolKind }: ToolCallEvent): boolean {
  return toolName === "tool_call" || toolKind === "code_mode_exec";
}
