import { type ChildProcess, spawn } from "node:child_process";
import { connect } from "node:net";
import { join } from "node:path";
import { readRoutes } from "../../config/routes.ts";
import { findService } from "../../openclaw/service/find.ts";
import { providersOf, readSettings } from "../../openclaw/settings.ts";
import { isRelayService } from "../../openclaw/setup/local-service.ts";
import { PACKAGE_ROOT } from "../../openclaw/setup/plugin.ts";
import { MINUTE_MS } from "../../system/time.ts";
import { examine, type Ward } from "../patient.ts";
import type { Log } from "./log.ts";
import { nextPace, type Pace } from "./pacing.ts";

/** OpenClaw's `localService` goes first: its relay has the gateway's own variables, and two would race for the port. */
const LEFT_TO_OPENCLAW_MS = 10_000;
const READ_CONFIG_EVERY_MS = MINUTE_MS;
const CONNECT_WITHIN_MS = 2000;

interface Relay {
  port: number;
  env: NodeJS.ProcessEnv;
}

/** Call the result every few seconds while the gateway serves. A relay that it starts ends with this process. */
export function createRelayKeeper(log: Log): (ward: Ward, now: number) => Promise<void> {
  let relay: Relay | undefined;
  let readAt = -Infinity;
  let downSince: number | undefined;
  let child: ChildProcess | undefined;
  let pace: Pace | undefined;

  return async (ward, now) => {
    if (now - readAt >= READ_CONFIG_EVERY_MS || downSince !== undefined) {
      readAt = now;
      relay = relayOf(ward, relay);
    }
    const isDown = relay && (await isRefused(relay.port));
    downSince = isDown ? (downSince ?? now) : undefined;
    if (!relay || child || now - (downSince ?? now) < LEFT_TO_OPENCLAW_MS) return;
    const next = nextPace(pace, now);
    if (!next) return;
    pace = next;
    log("relay", `The relay is down and OpenClaw has not started it. Starting it on port ${relay.port}.`);
    const args = [join(PACKAGE_ROOT, "dist", "cli", "main.js"), "serve", "--managed", "--port", String(relay.port)];
    child = spawn(process.execPath, args, { env: relay.env, stdio: "ignore", detached: true, windowsHide: true });
    child.on("error", (error) => log.problem("start the relay", error));
    child.on("close", () => {
      child = undefined;
    });
    child.unref();
  };
}

/** A relay could not be started on a port that anything holds, so no request is needed. */
function isRefused(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ port, host: "127.0.0.1", timeout: CONNECT_WITHIN_MS }, () => socket.destroy());
    socket.on("timeout", () => socket.destroy());
    socket.on("error", ({ code }: NodeJS.ErrnoException) => resolve(code === "ECONNREFUSED"));
    socket.on("close", () => resolve(false));
  });
}

/** A gateway whose config no longer parses runs on the `earlier` one. */
function relayOf(ward: Ward, earlier: Relay | undefined): Relay | undefined {
  if (readRoutes(ward.home).every(({ retired }) => retired)) return undefined;
  const { config, gatewayEnv } = examine(ward);
  if (!config) return earlier;
  const service = providersOf(readSettings(config))
    .map(([, { localService }]) => localService)
    .find(isRelayService);
  const port = Number(URL.parse(service?.healthUrl ?? "")?.port);
  const ofService = findService(ward.install, ward.env)?.environment;
  return port ? { port, env: { ...gatewayEnv, ...ofService, ...service?.env, CLAWMEND_HOME: ward.home } } : undefined;
}
