import type { ProviderStatus } from "../openclaw/status/providers.ts";

export function providerLines(providers: ProviderStatus[]): string[] {
  if (providers.length === 0) return ["  The config names no model and no provider."];
  const width = Math.max(...providers.map(({ provider }) => provider.length));
  return providers.map(({ provider, upstreams = [], reason, misrouted, directModels }) => {
    const hosts = upstreams.length > 0 ? ` (${upstreams.join(", ")})` : "";
    const except = directModels ? `, except ${directModels.join(", ")}, which its models list lacks` : "";
    return `  ${provider.padEnd(width)}  ${reason ? `${misrouted ? "NOT PROTECTED" : "direct"}: ${reason}` : `protected${hosts}${except}`}`;
  });
}
