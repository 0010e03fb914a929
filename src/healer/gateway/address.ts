import { statSync } from "node:fs";
import { attempt } from "../../openclaw/attempt.ts";
import { loadDocument } from "../../openclaw/config/document.ts";
import { gatewayEnvironment } from "../../openclaw/environment.ts";
import { optionOf } from "../../openclaw/service/find.ts";
import type { GatewayService } from "../../openclaw/service/service.ts";
import { asObject } from "../../protocols/json.ts";
import { readTail } from "../../system/tail.ts";
import type { Ward } from "../patient.ts";
import type { Lock } from "./lock.ts";

const DEFAULT_PORT = 18_789;

/** Whatever `gateway.bind` says, the gateway also listens on 127.0.0.1. */
export interface Address {
  port: number;
  /** Where the port is chosen. `option`: the last gateway was given it by hand. */
  from: "service" | "variable" | "option" | "config";
  isTls: boolean;
  isRemote: boolean;
}

/** Where the next start would listen. A running gateway's lock says where it does. */
export function addressOf({ install, env }: Ward, service?: GatewayService, lock?: Lock): Address {
  const config = attempt(() => loadDocument(install.configFile));
  const gateway = config ? asObject(config.data.gateway) : guessFrom(install.configFile);
  const outer = service?.environment ?? env;
  const variables = gatewayEnvironment(install, config?.data.env, outer);
  const editedAt = (): number =>
    Math.max(...[...(config?.texts.keys() ?? [])].map((file) => attempt(() => statSync(file).mtimeMs) ?? Infinity), 0);
  const configured = asPort(gateway.port) ?? defaultPort(install.profile);
  const isByHand = !service && lock?.port !== undefined && lock.port !== configured && lock.takenAt > editedAt();
  const choices = [
    ["service", service && (optionOf(service, "--port") ?? service.environment.OPENCLAW_GATEWAY_PORT)],
    ["variable", variables.OPENCLAW_GATEWAY_PORT],
    ["option", isByHand ? lock.port : undefined],
  ] as const;
  const [from, chosen] = choices.find(([, value]) => asPort(value)) ?? ["config", configured];
  const isTls = asObject(gateway.tls).enabled === true;
  return { port: asPort(chosen) ?? configured, from, isTls, isRemote: gateway.mode === "remote" };
}

/** From a config that does not parse. */
function guessFrom(file: string): Record<string, unknown> {
  const text = readTail(file, Infinity).replace(/^\s*\/\/.*/gm, "");
  const section = /\bgateway\W{0,4}\{(.{0,2000})/s.exec(text)?.[1] ?? "";
  return { port: /\bport\W{1,5}(\d+)/.exec(section)?.[1], mode: /\bmode\W{1,5}(local|remote)\b/.exec(section)?.[1] };
}

/** The variable may also be `host:port`. */
function asPort(value: unknown): number | undefined {
  const port = Number(/^(?:[^:]+:|\[.+\]:)?(\d+)$/.exec(String(value).trim())?.[1]);
  return port >= 1 && port <= 65_535 ? port : undefined;
}

/** OpenClaw gives each profile a port by the FNV-1a hash of its name. */
function defaultPort(profile = "default"): number {
  if (profile.toLowerCase() === "default") return DEFAULT_PORT;
  const hashed = Buffer.from(profile).reduce((sum, byte) => Math.imul(sum ^ byte, 16_777_619) >>> 0, 2_166_136_261);
  return 20_000 + (hashed % 40_000);
}
