import { z } from "zod";
import { listenHost, web } from "./access.ts";
import { DEFAULT_SETTLE } from "./duration.ts";
import { durationMs, oneOrMore, pattern, positiveDurationMs, section, wholeNumber } from "./fields.ts";
import { modelChoice, modelStrategy } from "./models.ts";
import { notifications } from "./notifications.ts";
import type { Lists } from "./yaml-slips.ts";

export const DEFAULT_PORT = 18740;
export const CODING_AGENTS = ["iflow", "qwen", "claude", "codex", "gemini"] as const;

const delivery = z.enum(["live", "whole"]);
const statuses = oneOrMore(wholeNumber(100, 599));
const keepDays = wholeNumber(1, 36_500).prefault(30);

const megabytes = z.preprocess(
  (value) => (typeof value === "string" && /^[\d.]+$/.test(value) ? Number(value) : value),
  z.number().min(0),
);

const errorRule = z
  .strictObject({
    name: z.string().optional(),
    status: statuses.optional(),
    host: z.string().optional(),
    match: pattern.optional(),
    verdict: z.enum(["retry", "switch", "fail"]),
  })
  .refine((rule) => rule.status || rule.match, "a rule needs `status`, `match` or both");

const httpLookup = z.strictObject({
  url: z.string().regex(/^https?:\/\//, "expected a URL that begins with http:// or https://"),
  headers: z.record(z.string(), z.string()).prefault({}),
  found: z.string().optional(),
  proves_absence: z.boolean().default(false),
});

const effectRule = z
  .strictObject({
    url: z.string().min(1).optional(),
    command: z.string().min(1).optional(),
    tool: z.string().min(1).optional(),
    write: z.boolean().default(true),
    identity: oneOrMore(z.string()).optional(),
    key_header: z
      .string()
      .regex(/^[\w-]+$/, "expected the name of a header")
      .optional(),
    key_lifetime: positiveDurationMs.optional(),
    receipt: pattern.optional(),
    lookup: httpLookup.optional(),
    check: z.string().min(1).optional(),
    settle: durationMs.optional(),
  })
  .refine(
    ({ url, command, tool }) => [url, command, tool].filter(Boolean).length === 1,
    "a rule needs exactly one of `url`, `command` and `tool`",
  )
  .refine(({ lookup, check }) => !(lookup && check), "a rule takes `lookup` or `check`, not both")
  .refine(({ url, key_header, key_lifetime }) => url || !(key_header || key_lifetime), "only a `url` rule sends a key");

export const configSchema = section({
  relay: section({
    port: wholeNumber(0, 65_535).prefault(DEFAULT_PORT),
    host: listenHost,
    deliver: delivery.default("live"),
    retry: section({
      schedule: z.array(durationMs).optional(),
      hold: durationMs.prefault("12m"),
    }),
    stall: section({
      timeout: positiveDurationMs.optional(),
      race_after: positiveDurationMs.optional(),
    }),
    runaway: section({
      repeated_chars: wholeNumber(1000).prefault(12_000),
      failing_calls: wholeNumber(2).prefault(6),
    }),
    error_rules: z.array(errorRule).prefault([]),
    models: z.record(z.string(), section({ deliver: delivery.optional(), local: z.boolean().optional() })).prefault({}),
  }),
  model_strategy: modelStrategy.optional(),
  output: section({
    repair: z.boolean().default(true),
    token_budget: wholeNumber(1).prefault(500_000),
    embeddings: modelChoice.optional(),
  }),
  effects: section({
    guard: z.boolean().default(true),
    settle: durationMs.prefault(DEFAULT_SETTLE),
    keep_days: keepDays,
    rules: z.array(effectRule).prefault([]),
  }),
  file_operations: section({
    confirmations: section({
      delete: section({
        required: z.boolean().default(false),
        max_size_mb: megabytes.prefault(10),
        ignore: oneOrMore(z.string().min(1)).prefault([]),
      }),
      send: section({ required: z.boolean().default(false) }),
    }),
    guard: z.boolean().default(true),
    trash: section({
      keep_days: keepDays,
      max_size_mb: megabytes.prefault(1000),
      overwrites: z.boolean().default(true),
    }),
  }),
  healer: section({
    auto_heal: z.boolean().default(true),
    similarity_threshold: z.coerce.number().min(0).max(1).default(0.7),
    language: z.enum(["auto", "zh", "en"]).default("auto"),
    desktop_scripts: z.boolean().default(true),
    coding_agent: z.union([z.enum(CODING_AGENTS), z.array(z.string()).min(1)]).optional(),
    snapshots_mb: wholeNumber(1).prefault(1000),
    logs_mb: wholeNumber(1).prefault(500),
  }),
  web,
  notifications,
  journal: section({
    keep_days: keepDays,
    max_events: wholeNumber(1000).prefault(2_000_000),
  }),
});

export const configLists: Lists = (keys) =>
  /^(?:file_operations\.confirmations\.delete\.ignore|effects\.rules\.identity|model_strategy\.fallbacks)$/.test(keys)
    ? "names"
    : undefined;

/** The keys are those of `config.yaml`. Every duration is in milliseconds. */
export type Config = z.output<typeof configSchema>;
export type RelayConfig = Config["relay"];
export type UserErrorRule = RelayConfig["error_rules"][number];
export type EffectsConfig = Config["effects"];
export type EffectRule = EffectsConfig["rules"][number];
export type FileOperations = Config["file_operations"];
export type HealerConfig = Config["healer"];
export type Delivery = z.output<typeof delivery>;
