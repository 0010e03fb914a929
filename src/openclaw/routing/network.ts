import { isLoopback } from "../../config/addresses.ts";
import type { Provider } from "./provider.ts";
import { environmentProxy, managedProxy } from "./proxy.ts";
import { countsAsLocal } from "./vendors.ts";

/** The relay must be reachable from the gateway, and must reach the provider the way that the gateway did. */
export function whyNetworkWouldChange(
  { id, entry, settings, env }: Provider,
  upstream: string,
  api: string,
): string | undefined {
  const { request } = entry;
  const own = ["proxy", "tls"].find((key) => request?.[key] !== undefined);
  if (own) return `the relay cannot apply its request.${own} settings`;
  if (request?.allowPrivateNetwork === false)
    return `models.providers.${id}.request.allowPrivateNetwork forbids loopback`;

  const { loopbackMode = "gateway-only", tls } = settings.proxy ?? {};
  const isManaged = managedProxy(settings, env) !== undefined;
  if (isManaged && loopbackMode !== "gateway-only")
    return `proxy.loopbackMode "${loopbackMode}" keeps OpenClaw from the relay`;
  if (isManaged && tls !== undefined) return "the relay cannot apply the proxy.tls settings";
  if (isManaged) return undefined;

  // OpenClaw's Ollama client ignores the proxy variables, and the relay does not.
  if (api === "ollama") {
    const { hostname } = new URL(upstream);
    if (!isLoopback(hostname) && environmentProxy(upstream, env))
      return `the relay would reach it by proxy. Add ${hostname} to NO_PROXY`;
  }
  const alreadyLoopsByProxy = api !== "ollama" && countsAsLocal(upstream) && environmentProxy(upstream, env);
  if (environmentProxy("http://127.0.0.1", env) && !alreadyLoopsByProxy) {
    return "OpenClaw would send the relay's traffic to HTTP_PROXY. Add 127.0.0.1 to NO_PROXY";
  }
  return undefined;
}
