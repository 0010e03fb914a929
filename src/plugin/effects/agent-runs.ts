import { LRUCache } from "lru-cache";
import type { Language } from "../../journal/causes.ts";
import type { ToolContext } from "../host.ts";
import type { OpenCall } from "./open-calls.ts";
import type { RunScope } from "./scopes.ts";

const MOST_RUNS = 2000;

/** What this copy of the plugin has seen of one run. All that must outlast it is in the store. */
export interface AgentRun {
  runId: string;
  sessionKey: string;
  startedAt: number;
  /** The key of its session's latest scope. */
  sessionNote: string;
  jobId?: string;
  isSubagent: boolean;
  /** What woke the agent, if it was not a person or a schedule. */
  cause?: "restart" | "follow_up";
  language: Language;
  cwd?: string;
  chat?: { channel: string; to: string };
  /** Other harnesses refuse a call whose params a plugin has changed. */
  usesOwnHarness: boolean;
  /** Counts the calls that may have changed something local. */
  revision: number;
  hasEditedCode: boolean;
  scope?: RunScope;
  /** The search for a shared scope, while it lasts. Never rejects. */
  seekingScope?: Promise<unknown>;
  /** The writing of `scope` to its session's note. */
  noted?: Promise<boolean | undefined>;
  /** The latest call that the model was told it could insist on, and those on which it has. */
  offeredAgain?: string;
  meantAgain: Set<string>;
  /** The paths of the deletes that it has been refused, with their review items. */
  refused: Map<string, number>;
  calls: OpenCall[];
  /** Results that are still being recorded. */
  recording: Promise<unknown>;
}

export interface AgentRuns {
  of(context: Pick<ToolContext, "runId" | "sessionKey">): AgentRun;
  find(runId: string): AgentRun | undefined;
  latestIn(sessionKey: string): AgentRun | undefined;
  noteKeyOf(sessionKey: string): string;
}

export function createAgentRuns(stateDir: () => string): AgentRuns {
  const runs = new LRUCache<string, AgentRun>({ max: MOST_RUNS });
  // Gateways that share a store all have a session `agent:main:main`.
  const noteKeyOf = (sessionKey: string): string => `scope:${stateDir()}:${sessionKey}`;
  return {
    of({ runId, sessionKey }) {
      const run = runs.get(runId) ?? {
        runId,
        sessionKey,
        startedAt: Date.now(),
        meantAgain: new Set<string>(),
        refused: new Map<string, number>(),
        sessionNote: noteKeyOf(sessionKey),
        jobId: /^agent:[^:]+:cron:([^:]+)/.exec(sessionKey)?.[1],
        isSubagent: sessionKey.includes(":subagent:"),
        language: "en",
        usesOwnHarness: false,
        revision: 0,
        hasEditedCode: false,
        calls: [],
        recording: Promise.resolve(),
      };
      runs.set(runId, run);
      return run;
    },
    find: (runId) => runs.get(runId),
    latestIn: (sessionKey) => runs.find((run) => run.sessionKey === sessionKey),
    noteKeyOf,
  };
}
