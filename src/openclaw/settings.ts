import { z } from "zod";
import { isObject } from "../protocols/json.ts";
import { type ConfigDocument, configError } from "./config/document.ts";
import type { Path } from "./config/path.ts";

const anyObject = z.record(z.string(), z.unknown());
const runtime = z.looseObject({ id: z.string().optional() }).optional();
const names = z.array(z.string()).optional();

const modelSchema = z.looseObject({
  id: z.string(),
  api: z.string().optional(),
  baseUrl: z.string().optional(),
  compat: anyObject.optional(),
  contextWindow: z.number().optional(),
  contextTokens: z.number().optional(),
  agentRuntime: runtime,
});

const providerSchema = z.looseObject({
  baseUrl: z.string().optional(),
  api: z.string().optional(),
  auth: z.string().optional(),
  timeoutSeconds: z.number().optional(),
  localService: z
    .looseObject({
      command: z.string().optional(),
      args: names,
      env: anyObject.optional(),
      healthUrl: z.string().optional(),
    })
    .optional(),
  request: anyObject.optional(),
  agentRuntime: runtime,
  models: z.array(modelSchema).optional(),
});

const modelChoice = z.union([z.string(), z.looseObject({ primary: z.string().optional(), fallbacks: names })]);

const agentSchema = z.looseObject({
  model: modelChoice.optional(),
  models: z
    .record(
      z.string(),
      z.looseObject({ alias: z.string().optional(), params: anyObject.optional(), agentRuntime: runtime }),
    )
    .optional(),
  params: anyObject.optional(),
  agentDir: z.string().optional(),
  timeoutSeconds: z.number().optional(),
});

/** Only the parts of `openclaw.json` that clawmend reads. The rest is OpenClaw's to judge. */
const settingsSchema = z.looseObject({
  models: z
    .looseObject({ mode: z.string().optional(), providers: z.record(z.string(), providerSchema).optional() })
    .optional(),
  agents: z
    .looseObject({
      defaults: agentSchema.optional(),
      entries: z.record(z.string(), agentSchema).optional(),
      list: z.array(agentSchema).optional(),
    })
    .optional(),
  auth: z
    .looseObject({
      profiles: z.record(z.string(), z.looseObject({ provider: z.string(), mode: z.string() })).optional(),
    })
    .optional(),
  plugins: z
    .looseObject({
      enabled: z.boolean().optional(),
      allow: names,
      deny: names,
      load: z.looseObject({ paths: names }).optional(),
      entries: z.record(z.string(), anyObject).optional(),
    })
    .optional(),
  proxy: anyObject.optional(),
});

export type Settings = z.output<typeof settingsSchema>;
export type ProviderSettings = z.output<typeof providerSchema>;
export type ModelSettings = z.output<typeof modelSchema>;
export type AgentSettings = z.output<typeof agentSchema>;

export function readSettings(document: ConfigDocument): Settings {
  const result = settingsSchema.safeParse(document.data);
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  throw configError(document, pathByIds(document.data, issue.path), issue.message);
}

export function providersOf(settings: Settings): [string, ProviderSettings][] {
  return Object.entries(settings.models?.providers ?? {});
}

export function providerPath(id: string): Path {
  return ["models", "providers", id];
}

/** The defaults come first. */
export function agentsOf({ agents }: Settings): AgentSettings[] {
  return [agents?.defaults ?? {}, ...Object.values(agents?.entries ?? {}), ...(agents?.list ?? [])];
}

function pathByIds(data: unknown, [key, ...rest]: PropertyKey[]): Path {
  if (key === undefined) return [];
  const child = (data as Record<PropertyKey, unknown>)[key];
  if (typeof key === "string") return [key, ...(child === undefined ? [] : pathByIds(child, rest))];
  return isObject(child) && typeof child.id === "string" ? [{ id: child.id }, ...pathByIds(child, rest)] : [];
}
