import type { ToolCall } from "../../effects/recognise/call.ts";
import { recognise } from "../../effects/recognise/recognise.ts";
import { passGuard } from "../../effects/sensitive/gate.ts";
import { unaskedMessage } from "../../effects/sensitive/messages.ts";
import { sendsAmong } from "../../effects/sensitive/sends.ts";
import { type Ground, type Targets, targetsOf } from "../../effects/sensitive/targets/targets.ts";
import type { Write } from "../../effects/write.ts";
import type { ToolContext } from "../host.ts";
import type { AgentRun } from "./agent-runs.ts";
import { groundOf } from "./ground.ts";
import type { Guard } from "./guard.ts";
import { isLocalTest } from "./local-work.ts";

const NOTHING: Targets = { losses: [], unknown: [] };

/** Resolves to what the model is told if the call may not run. Never rejects. */
export type Check = () => Promise<string | undefined>;

/** Undefined for a call that destroys nothing and needs no approval. Never throws. */
export function checkOf(guard: Guard, run: AgentRun, call: ToolCall, context: ToolContext): Check | undefined {
  try {
    const config = guard.fileOperations();
    if (!config.guard) return undefined;
    const { isSealed, ...ground } = groundOf(guard.runtime, run, call, context);
    const targets =
      (isSealed && !config.confirmations.delete.required ? undefined : targetsOf(call, ground)) ?? NOTHING;
    const sends = config.confirmations.send.required ? sendsOf(guard, run, call, ground) : [];
    if (targets.losses.length + targets.unknown.length + sends.length === 0) return undefined;

    const task = run.scope?.task ?? guard.turnScope(run).task;
    const sensitive = {
      ...call,
      ground,
      targets,
      sends,
      task,
      workspace: run.cwd,
      runStartedAt: run.startedAt,
      refused: run.refused,
    };
    const mayGoUnchecked =
      sends.length + targets.unknown.length === 0 && targets.losses.every(({ extent }) => extent === "content");
    return () =>
      passGuard(sensitive, {
        home: guard.home,
        config,
        warn: guard.warn,
        ledger: guard.ledger.get,
        scope: ({ store }) => guard.scopeOf(store, run),
      }).catch((error: Error) => {
        guard.warn("look at what a call destroys", error);
        return mayGoUnchecked ? undefined : unaskedMessage("what it destroys could not be looked at", error);
      });
  } catch (error) {
    return void guard.warn("read a tool call", error);
  }
}

function sendsOf(guard: Guard, run: AgentRun, call: ToolCall, { cwd, env }: Ground): Write[] {
  const place = { rules: guard.config().rules, cwd, env, mayRewrite: false, chat: run.chat };
  const writes = recognise(call, place)?.writes ?? [];
  return sendsAmong(writes, call, place).filter((write) => !(run.hasEditedCode && isLocalTest(write)));
}
