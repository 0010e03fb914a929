import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { watchFolder } from "../healer/watch/folder.ts";
import { takeNotes } from "../healer/watch/inbox.ts";
import { tellWatchOfFailures } from "./tell-watch.ts";

const spawned = (details) => ["after_tool_call", { toolName: "sessions_spawn", result: { details } }];

test.for([
  [...spawned({ status: "error", error: "no such agent" }), "no such agent"],
  [...spawned({ status: "accepted" }), undefined],
  ["after_tool_call", { toolName: "exec", error: "Aborted" }, undefined],
  ["subagent_ended", { outcome: "error", error: "api_key=sk-abcdef0123456789abcdef" }, "api_key=[redacted]"],
  ["subagent_ended", { outcome: "killed" }, undefined],
])("%s with %j leaves the note %j", ([hook, event, text]) => {
  const home = mkdtempSync(join(tmpdir(), "clawmend-plugin-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const hooks = {};
  const on = (name, handler) => Object.assign(hooks, { [name]: handler });
  tellWatchOfFailures({ on, runtime: { state: { resolveStateDir: () => "/state" } } }, home);
  hooks[hook](event);
  expect(takeNotes(watchFolder(home, "/state"))).toEqual(text ? [{ kind: "spawn_failed", text }] : []);
});
