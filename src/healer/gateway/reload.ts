// A running gateway takes an edit about a second later, and loses a turn that begins just as it reloads its plugins.
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt } from "../../openclaw/attempt.ts";
import { examine, type Ward } from "../patient.ts";
import { type Evidence, gather } from "./evidence.ts";
import { findGateway } from "./find.ts";

const POLL_MS = 100;
const SLOWEST_RELOAD_MS = 20_000;
/** OpenClaw reads a file only once it has been left alone for this long. Any sign before that is of an older edit. */
const NOTICED_AFTER_MS = 200;
const NOT_TAKEN = /^config reload (failed|skipped|disabled)/;

/** If the config was edited after `since`, resolves once the gateway has taken or refused that edit. */
export async function waitForReload(ward: Ward, since: number): Promise<void> {
  const patient = examine(ward);
  for (const end = performance.now() + SLOWEST_RELOAD_MS; performance.now() < end; await sleep(POLL_MS)) {
    const evidence = gather(patient, await findGateway(ward));
    if (evidence.editedAt < since || !runsOnOlderConfig(evidence) || hasReloaded(evidence)) return;
  }
}

function runsOnOlderConfig({ gateway, editedAt }: Evidence): boolean {
  const isUp = gateway.state === "ready" || gateway.state === "not_ready" || gateway.state === "silent";
  return isUp && gateway.since !== undefined && gateway.since < editedAt;
}

/** It logs nothing for an edit that changes no value, but it copies every config that it has accepted. */
function hasReloaded({ install, log, editedAt }: Evidence): boolean {
  const acceptedAt = attempt(() => statSync(`${install.configFile}.last-good`).mtimeMs) ?? 0;
  const refusal = log.findLast(({ subsystem, message }) => subsystem === "gateway/reload" && NOT_TAKEN.test(message));
  return Math.max(acceptedAt, refusal?.at ?? 0) > editedAt + NOTICED_AFTER_MS;
}
