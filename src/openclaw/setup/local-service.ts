import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { HEALTH_PATH, relayOrigin } from "../../config/routes.ts";
import type { ProviderSettings } from "../settings.ts";
import { STAND_IN } from "./way-back.ts";

const SHELL = "/bin/sh";
const HAS_SHELL = process.platform !== "win32";
const START_SCRIPT = "start-relay.sh";

type LocalService = NonNullable<ProviderSettings["localService"]>;

export function isRelayService(service: LocalService | undefined): service is LocalService {
  return service?.healthUrl?.endsWith(HEALTH_PATH) ?? false;
}

/** Has OpenClaw start the relay whenever it is down. What the user added to an earlier entry of ours is kept. */
export function relayService(home: string, port: number, packageRoot: string, earlier?: LocalService): LocalService {
  const kept: LocalService = isRelayService(earlier) ? earlier : {};
  const keptNode = kept.command === SHELL ? kept.args?.[1] : kept.command;
  const node = keptNode && existsSync(keptNode) ? keptNode : lastingNodePath();
  const [command, ...start] = HAS_SHELL ? [SHELL, join(home, START_SCRIPT), node] : [node, mainOf(packageRoot)];
  return {
    ...kept,
    command,
    args: [...start, "serve", "--managed", "--port", String(port)],
    env: { ...kept.env, CLAWMEND_HOME: home },
    healthUrl: relayOrigin(port) + HEALTH_PATH,
  };
}

/** It lies in the home, and so still runs when the package or its Node is gone. */
export function startScriptFiles(home: string, packageRoot: string): [path: string, text: string][] {
  const script = `# OpenClaw starts clawmend's relay with this. Written by clawmend setup.
main=${quoted(mainOf(packageRoot))}
node=$1
shift
test -x "$node" || node=node
test -e "$main" && exec "$node" "$main" "$@"
exec "$node" ${quoted(join(home, STAND_IN))} "$main" "$0" "$@"
`;
  return HAS_SHELL ? [[join(home, START_SCRIPT), script]] : [];
}

function mainOf(packageRoot: string): string {
  return join(packageRoot, "dist", "cli", "main.js");
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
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
