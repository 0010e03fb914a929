import { BlockList, isIPv4 } from "node:net";
import type { Settings } from "../settings.ts";

export interface ProxyChoice {
  /** As written: it may hold a password, or be no URL. */
  url: string;
  /** The variable or config key that names it. */
  setting: string;
}

/** OpenClaw's own proxy setting, which overrides the usual variables. */
export function managedProxy({ proxy }: Settings, env: NodeJS.ProcessEnv): ProxyChoice | undefined {
  if (proxy?.enabled === false) return undefined;
  if (proxy?.proxyUrl) return { url: String(proxy.proxyUrl), setting: "proxy.proxyUrl" };
  return firstSet(env, ["OPENCLAW_PROXY_URL"]);
}

/** The proxy that the usual variables give a model call. OpenClaw ignores ALL_PROXY for these. */
export function environmentProxy(url: string, env: NodeJS.ProcessEnv): ProxyChoice | undefined {
  const target = new URL(url);
  const exempt = (env.no_proxy ?? env.NO_PROXY ?? "").toLowerCase().split(/[,\s]+/);
  if (exempt.some((entry) => covers(entry, target))) return undefined;
  const secure = target.protocol === "https:" ? firstSet(env, ["https_proxy", "HTTPS_PROXY"]) : undefined;
  return secure ?? firstSet(env, ["http_proxy", "HTTP_PROXY"]);
}

export function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol === "https:" ? 443 : 80));
}

/** A blank variable hides those after it. */
function firstSet(env: NodeJS.ProcessEnv, names: string[]): ProxyChoice | undefined {
  const setting = names.find((name) => env[name] !== undefined);
  const url = setting && env[setting]?.trim();
  return setting && url ? { url, setting } : undefined;
}

function covers(entry: string, target: URL): boolean {
  const { hostname } = target;
  const [, host = `[${entry}]`, port] = /^([^:]*|\[.*\])(?::(\d+))?$/.exec(entry) ?? [];
  if (host === "" || (port && Number(port) !== portOf(target))) return false;
  if (host === "*" || `.${hostname}`.endsWith(`.${host.replace(/^\*?\./, "")}`)) return true;
  if (!isIPv4(hostname)) return false;
  const [network = "", prefix] = host.split("/");
  if (isIPv4(network) && /^(?:[12]?\d|3[0-2])$/.test(prefix ?? "")) {
    const range = new BlockList();
    range.addSubnet(network, Number(prefix));
    return range.check(hostname);
  }
  const octets = hostname.split(".");
  return host.includes("*") && host.split(".").every((part, index) => part === "*" || part === octets[index]);
}
