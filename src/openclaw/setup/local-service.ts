import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { HEALTH_PATH, relayOrigin } from "../../config/routes.ts";
import type { ProviderSettings } from "../settings.ts";

type LocalService = NonNullable<ProviderSettings["localService"]>;

export function isRelayService(service: LocalService | undefined): service is LocalService {
  return service?.healthUrl?.endsWith(HEALTH_PATH) ?? false;
}

/** Has OpenClaw start the relay whenever it is down. What the user added to an earlier entry of ours is kept. */
export function relayService(home: string, port: number, packageRoot: string, earlier?: LocalService): LocalService {
  const kept: LocalService = isRelayService(earlier) ? earlier : {};
  return {
    ...kept,
    command: kept.command && existsSync(kept.command) ? kept.command : lastingNodePath(),
    args: [join(packageRoot, "dist", "cli", "main.js"), "serve", "--managed", "--port", String(port)],
    env: { ...kept.env, CLAWMEND_HOME: home },
    healthUrl: relayOrigin(port) + HEALTH_PATH,
  };
}

/** Node knows itself by its versioned folder, which a package manager deletes at the next upgrade. Its link stays. */
export function lastingNodePath(): string {
  const links = [
    "/opt/homebrew/bin/node",
    "/usr/local/bin/node",
    "/home/linuxbrew/.linuxbrew/bin/node",
    "/usr/bin/node",
  ];
  return links.find((link) => existsSync(link) && realpathSync(link) === process.execPath) ?? process.execPath;
}
