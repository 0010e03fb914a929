import { readFileSync } from "node:fs";
import { type ConnectionOptions, getCACertificates } from "node:tls";
import { isLoopback } from "../../config/addresses.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { expandHome } from "../../openclaw/install.ts";
import { environmentProxy, managedProxy, type ProxyChoice } from "../../openclaw/routing/proxy.ts";
import { asObject, asString } from "../../protocols/json.ts";
import type { Endpoint } from "./endpoints.ts";
import { fillIn, readSecret } from "./secrets.ts";

/** How a request travels. */
export interface Way {
  proxy?: ProxyChoice;
  proxyTls: () => ConnectionOptions;
  tls: () => ConnectionOptions;
}

/** The way of the gateway, or of the relay that it starts. Nothing, if a part of it cannot be read. */
export function wayTo(url: URL, endpoint: Endpoint): Way | undefined {
  const { entry, settings, install, relay } = endpoint;
  const env = relay && url.origin !== relay.origin ? { ...endpoint.env, ...serviceEnv(endpoint) } : endpoint.env;
  const own = asObject(entry.request?.proxy);
  const [tls, proxyTls] = [entry.request?.tls, own.tls].map((written) => ownTls(written, endpoint));
  const chosen = proxyFor(url, endpoint, env);
  const proxyUrl = fillIn(chosen?.url ?? "", env);
  if (!tls || !proxyTls || proxyUrl === undefined) return undefined;

  const trust = (file?: string): ConnectionOptions => ({
    ca: [...authorities(endpoint, env), ...certificatesIn(file)],
    rejectUnauthorized: env.NODE_TLS_REJECT_UNAUTHORIZED !== "0",
  });
  const caFile = expandHome(asString(asObject(settings.proxy?.tls).caFile), install.userHome);
  return {
    proxy: chosen && { ...chosen, url: proxyUrl },
    proxyTls: () => ({ ...trust(caFile), ...proxyTls }),
    tls: () => ({ ...trust(), ...tls }),
  };
}

function proxyFor(url: URL, endpoint: Endpoint, env: NodeJS.ProcessEnv): ProxyChoice | undefined {
  const { id, entry, settings, api, relay } = endpoint;
  const own = asObject(entry.request?.proxy);
  if (own.mode === "explicit-proxy") return { url: asString(own.url), setting: `models.providers.${id}.request.proxy` };
  const isByRelay = relay !== undefined && url.origin !== relay.origin;
  const managed = managedProxy(settings, env);
  const sparesLoopback = isByRelay || (managed && settings.proxy?.loopbackMode !== "proxy");
  if (sparesLoopback && isLoopback(url.hostname)) return undefined;
  if (managed) return managed;
  // OpenClaw's Ollama client ignores the variables, and so does a provider with TLS settings of its own.
  const ignoresVariables = !isByRelay && own.mode !== "env-proxy" && (api === "ollama" || entry.request?.tls);
  return ignoresVariables ? undefined : environmentProxy(url.href, env);
}

function serviceEnv({ entry }: Endpoint): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(entry.localService?.env ?? {}).map(([name, value]) => [name, `${value}`]));
}

function ownTls(written: unknown, endpoint: Endpoint): ConnectionOptions | undefined {
  const { serverName, insecureSkipVerify, ...rest } = asObject(written);
  const secrets = ["ca", "cert", "key", "passphrase"]
    .filter((name) => rest[name] !== undefined)
    .map((name) => [name, readSecret(rest[name], endpoint).value]);
  if (secrets.some(([, value]) => value === undefined)) return undefined;
  return {
    ...Object.fromEntries(secrets),
    ...(typeof serverName === "string" && { servername: serverName }),
    ...(insecureSkipVerify === true && { rejectUnauthorized: false }),
  };
}

/** Not this process's own list, which has this shell's NODE_EXTRA_CA_CERTS in it. */
function authorities({ envSource }: Endpoint, env: NodeJS.ProcessEnv): string[] {
  const bundled = getCACertificates("bundled");
  const asksForSystem = env.NODE_USE_SYSTEM_CA === "1" || /--use-(?:system|openssl)-ca/.test(env.NODE_OPTIONS ?? "");
  // Some distributions build Node to use the system's list. OpenClaw may add it too, when it starts a gateway.
  const mayUseSystem = getCACertificates().length < bundled.length || envSource === "shell" || envSource === "guess";
  const system = asksForSystem || mayUseSystem ? getCACertificates("system") : [];
  return [...new Set([...bundled, ...system]), ...certificatesIn(env.NODE_EXTRA_CA_CERTS)];
}

function certificatesIn(file: string | undefined): string[] {
  return (file && attempt(() => [readFileSync(file, "utf8")])) || [];
}
