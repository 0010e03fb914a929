import { expect, test } from "vitest";
import { fallbacksOf } from "./fallbacks.ts";

const SHARED = { primary: "a/main", fallbacks: ["b/shared"] };
const SUB = { model: { primary: "a/sub", fallbacks: ["b/sub"] } };
const PINNED = { modelOverride: "other", modelOverrideSource: "user" };

test.for([
  ["the default model", {}, ["b/shared"]],
  ["a default with no fallbacks", { defaults: { model: "a/main" } }, []],
  ["a pinned session", { session: PINNED, onPrimary: false }, []],
  ["a session pinned to the primary itself", { session: PINNED }, []],
  ["a pin from before sources were recorded", { session: { modelOverride: "other" } }, []],
  ["a locked session", { session: { modelSelectionLocked: true } }, []],
  [
    "a model that OpenClaw chose",
    { session: { modelOverride: "other", modelOverrideSource: "auto" }, onPrimary: false },
    ["b/shared"],
  ],
  ["an agent that names a model", { agent: { model: "a/main" } }, []],
  ["an agent with a primary alone", { agent: { model: { primary: "a/own" } } }, []],
  ["an agent with fallbacks alone", { agent: { model: { fallbacks: ["b/own"] } } }, ["b/own"]],
  ["a subagent that inherits", { session: { spawnedBy: "agent:main:main" } }, ["b/shared"]],
  ["a job", { job: {} }, ["b/shared"]],
  ["a job in a pinned session", { job: {}, session: PINNED }, ["b/shared"]],
  ["a job with a model", { job: { model: "a/job" }, onPrimary: false }, ["b/shared"]],
  ["a job with fallbacks", { job: { fallbacks: ["b/job"] } }, ["b/job"]],
  ["a strict job", { job: { fallbacks: [] } }, []],
  ["a job of an agent that names the default model", { job: {}, agent: { model: "a/main" } }, ["b/shared"]],
  ["a job of an agent that names another", { job: {}, agent: { model: "a/own" } }, []],
  ["a job where subagents have a model", { job: {}, defaults: { model: SHARED, subagents: SUB } }, ["b/sub"]],
])("%s", ([, situation, written]) => {
  expect(fallbacksOf(selection(situation))).toEqual({ written, inDoubt: false });
});

test.for([
  ["a model that no setting explains", { onPrimary: false }],
  ["a subagent with a chain of its own", { session: { spawnedBy: "agent:main:main" }, agent: { subagents: SUB } }],
])("in doubt: %s", ([, situation]) => {
  expect(fallbacksOf(selection(situation)).inDoubt).toBe(true);
});

function selection({ defaults = { model: SHARED }, agent = {}, ...rest }) {
  return { config: { agents: { defaults, entries: { main: agent } } }, agentId: "main", onPrimary: true, ...rest };
}
