/** Hosts that OpenClaw treats in a way of their own. A host that is not here is a custom endpoint. */
interface Vendor {
  /** Tested against `host/path`, without a trailing slash. */
  address: RegExp;
  /** OpenClaw's name for the vendor. Without one, its behaviour hangs on the host name itself and cannot be kept. */
  endpointClass?: string;
}

const VENDORS: Vendor[] = [
  { address: /^api\.anthropic\.com(\/|$)/, endpointClass: "anthropic-public" },
  { address: /^api\.openai\.com\/v1$/, endpointClass: "openai-public" },
  { address: /^openrouter\.ai\/api\/v1$/, endpointClass: "openrouter" },
  { address: /^api\.deepseek\.com(\/|$)/, endpointClass: "deepseek-native" },
  { address: /^api\.moonshot\.(ai|cn)\/v1$/, endpointClass: "moonshot-native" },
  { address: /^coding(-intl)?\.dashscope\.aliyuncs\.com\/v1$/, endpointClass: "modelstudio-native" },
  {
    address: /^(dashscope(-intl)?|token-plan\.(ap-southeast-1|cn-beijing)\.maas)\.aliyuncs\.com\/compatible-mode\/v1$/,
    endpointClass: "modelstudio-native",
  },
  { address: /^(api\.z\.ai|open\.bigmodel\.cn)(\/|$)/, endpointClass: "zai-native" },
  { address: /^api\.minimax(\.io|i\.com)(\/|$)/, endpointClass: "minimax-native" },
  { address: /^(api|token-plan-(ams|cn|sgp))\.xiaomimimo\.com(\/|$)/, endpointClass: "xiaomi-native" },
  { address: /^api\.cerebras\.ai(\/|$)/, endpointClass: "cerebras-native" },
  { address: /^llm\.chutes\.ai(\/|$)/, endpointClass: "chutes-native" },
  { address: /^api\.groq\.com(\/|$)/, endpointClass: "groq-native" },
  { address: /^api\.mistral\.ai(\/|$)/, endpointClass: "mistral-public" },
  { address: /^integrate\.api\.nvidia\.com(\/|$)/, endpointClass: "nvidia-native" },
  { address: /^([^/]+\.)?(api\.openai\.com|chatgpt\.com|openrouter\.ai|x\.ai|grok\.com|api\.meta\.ai)(\/|$)/ },
  {
    address:
      /^[^/]+\.(azure\.com|cognitive\.microsoft\.com|githubcopilot\.com|googleapis\.com|amazonaws\.com|api\.aws)(\/|$)/,
  },
  { address: /^([^/]+\.)?(together\.(ai|xyz)|cloudflare\.com|ai-gateway\.vercel\.sh|opencode\.ai|ollama\.com)(\/|$)/ },
];

export function vendorAt(baseUrl: string): Vendor | undefined {
  const { hostname, pathname } = new URL(baseUrl);
  return VENDORS.find(({ address }) => address.test(`${hostname}${pathname}`.toLowerCase().replace(/\/+$/, "")));
}

/** The hosts that OpenClaw files under "local", as it does the relay. */
export function countsAsLocal(baseUrl: string): boolean {
  return /^(localhost|127\.0\.0\.1|\[::1\])$|\.(localhost|local|internal)$/.test(new URL(baseUrl).hostname);
}
