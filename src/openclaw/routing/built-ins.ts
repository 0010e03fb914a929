import type { ModelSettings } from "../settings.ts";

/** A provider that works with no entry in `openclaw.json`, as OpenClaw 2026.9.6 defines it. */
export interface BuiltIn {
  baseUrl: string;
  api: string;
  /** A variable that moves it to another host. */
  baseUrlVariable?: string;
  /** OpenClaw fills in a row of the config from its own catalog, so these need only an id and a name. */
  catalog?: ModelSettings[];
  /** Models that OpenClaw works out on demand. A row would get bare defaults, so it spells out the rest. */
  derived?: ModelSettings[];
}

const named = (names: Record<string, string>, rest: Partial<ModelSettings> = {}): ModelSettings[] =>
  Object.entries(names).map(([id, name]) => ({ id, name, ...rest }));

const CLAUDE = { reasoning: true, input: ["text", "image"], maxTokens: 128_000 };
const EFFORTS = ["low", "medium", "high", "xhigh", "max"];

/** A row's `compat` replaces the catalog's, and setup writes one for OpenAI, so the catalog's is repeated here. */
const gpt = (supportedReasoningEfforts: string[]): Partial<ModelSettings> => ({
  contextTokens: 272_000,
  compat: {
    supportsReasoningEffort: true,
    supportedReasoningEfforts,
    supportsTemperature: false,
    codeMode: "preferred",
  },
});

export const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map(
  Object.entries({
    anthropic: {
      baseUrl: "https://api.anthropic.com",
      api: "anthropic-messages",
      baseUrlVariable: "ANTHROPIC_BASE_URL",
      catalog: named({
        "claude-opus-5-5": "Claude Opus 5.5",
        "claude-fable-5-1": "Claude Fable 5.1",
        "claude-fable-5": "Claude Fable 5",
        "claude-opus-5": "Claude Opus 5",
        "claude-sonnet-5": "Claude Sonnet 5",
        "claude-mythos-5": "Claude Mythos 5",
        "claude-opus-4-8": "Claude Opus 4.8",
        "claude-haiku-4-5": "Claude Haiku 4.5",
      }),
      derived: [
        ...named(
          { "claude-opus-4-7": "Claude Opus 4.7" },
          { ...CLAUDE, thinkingLevelMap: { xhigh: "xhigh", max: "max" } },
        ),
        ...named(
          { "claude-opus-4-6": "Claude Opus 4.6", "claude-sonnet-4-6": "Claude Sonnet 4.6" },
          { ...CLAUDE, thinkingLevelMap: { max: "max" } },
        ),
      ],
    },
    openai: {
      baseUrl: "https://api.openai.com/v1",
      api: "openai-responses",
      baseUrlVariable: "OPENAI_BASE_URL",
      catalog: [
        ...named({ "gpt-6-astra": "GPT-6 Astra" }, gpt(EFFORTS)),
        ...named(
          {
            "gpt-6-sol": "GPT-6 Sol",
            "gpt-6-luna": "GPT-6 Luna",
            "gpt-5.6-sol": "GPT-5.6 Sol",
            "gpt-5.6-terra": "GPT-5.6 Terra",
            "gpt-5.6-luna": "GPT-5.6 Luna",
          },
          gpt(["none", ...EFFORTS]),
        ),
        ...named(
          { "gpt-5.5": "GPT-5.5", "gpt-5.5-pro": "gpt-5.5-pro" },
          { contextTokens: 272_000, compat: { codeMode: "preferred" } },
        ),
        ...named({ "gpt-5.4": "GPT-5.4", "gpt-5.4-pro": "GPT-5.4 Pro" }, { contextWindow: 1_050_000 }),
        ...named({ "gpt-5.4-mini": "GPT-5.4 Mini", "gpt-5.4-nano": "GPT-5.4 Nano" }, { contextWindow: 400_000 }),
      ],
    },
    deepseek: {
      baseUrl: "https://api.deepseek.com",
      api: "openai-completions",
      catalog: named({
        "deepseek-v4-flash": "DeepSeek V4 Flash",
        "deepseek-v4-pro": "DeepSeek V4 Pro",
        "deepseek-v4-flash-vision-exp": "DeepSeek V4 Flash Vision (Experimental)",
        "deepseek-flash": "DeepSeek V4.1 Flash",
      }),
    },
    openrouter: { baseUrl: "https://openrouter.ai/api/v1", api: "openai-completions" },
    ollama: { baseUrl: "http://127.0.0.1:11434", api: "ollama" },
  }),
);

/** Providers whose plugin brings a catalog, and often speech, images or search, all tied to the provider's `baseUrl`. */
export const HAS_CATALOG =
  /^(anthropic|openai|arcee|baseten|bailian-token-plan|byteplus|cerebras|chutes|cohere|dashscope|deepinfra|deepseek|featherless|fireworks|gmi|groq|huggingface|kilocode|kimi|longcat|minimax|mistral|modelstudio|moonshot|novita|nvidia|qianfan|qwen|stepfun|synthetic|tencent|venice|volcengine|xiaomi|z[.-]?ai)(-?(ai|cloud|plan|coding|token-?plan|tokenhub))?$/;

/** Providers whose plugin signs requests, swaps tokens or picks the host itself. */
export const HAS_OWN_TRANSPORT =
  /^(amazon-bedrock(-mantle)?|anthropic-vertex|apple-fm|azure-openai(-responses)?|claude-cli|clawrouter|cloudflare-(ai-gateway|workers-ai)|codex|github-copilot|google(-\w+|-gemini-cli)?|microsoft-foundry|(minimax|qwen)-portal|ollama-cloud|openai-codex|opencode(-go)?|together|vercel-ai-gateway|x-?ai)$/;
