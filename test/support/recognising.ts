import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { configSchema } from "../../src/config/schema.ts";
import type { CallContext } from "../../src/effects/recognise/call.ts";
import { recognise } from "../../src/effects/recognise/recognise.ts";

export function contextWith(overrides: Partial<CallContext> = {}): CallContext {
  return { rules: [], cwd: "/srv/site", env: { HOME: "/home/ann" }, mayRewrite: true, ...overrides };
}

export function rulesOf(...rules: object[]) {
  return configSchema.parse({ effects: { rules } }).effects.rules;
}

export function writesOfTool(tool: string, params: Record<string, unknown>, overrides?: Partial<CallContext>) {
  return recognise({ tool, params }, contextWith(overrides))?.writes ?? [];
}

export function writesOf(command: string, overrides?: Partial<CallContext>) {
  return writesOfTool("exec", { command }, overrides);
}

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "clawmend-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
