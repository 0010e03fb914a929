import { setTimeout as sleep } from "node:timers/promises";
import { valueAt } from "../../openclaw/config/path.ts";
import { findService } from "../../openclaw/service/find.ts";
import type { GatewayService } from "../../openclaw/service/service.ts";
import { asObject } from "../../protocols/json.ts";
import { isAlive, lineOf, type ProcessId } from "../../system/processes.ts";
import { followProgress } from "../../system/progress.ts";
import { Refusal, reasonOf } from "../../system/refusal.ts";
import { MINUTE_MS } from "../../system/time.ts";
import type { Patient } from "../patient.ts";
import { addressOf } from "./address.ts";
import { lastFailure } from "./cause.ts";
import { endGateway } from "./end.ts";
import { isAnswering } from "./evidence.ts";
import { findGateway, type GatewayState, SLOWEST_START_MS, SLOWEST_STOP_MS } from "./find.ts";
import { breakerClearsAt, recentBoots } from "./history.ts";
import { type Launch, launch } from "./launch.ts";
import { readLock } from "./lock.ts";
import { hasCommand, isUpdating } from "./updating.ts";
import { variablesOf, type Witness } from "./witness.ts";

const PACE = {
  pollMs: 250,
  /** Of unbroken silence, before a gateway counts as frozen. */
  frozenMs: 20_000,
  suspendedMs: 2000,
  /** For so long, work on the disk breaks a silence as an answer would. */
  workingMs: 10 * MINUTE_MS,
  /** From SIGTERM to SIGKILL, for one that shows no sign of stopping. */
  graceMs: 10_000,
  /** For a manager to act, or for a gateway that was started by hand to take its lock. */
  appearMs: 45_000,
};
type Pace = typeof PACE;

/** Resolves once a gateway has finished its start. Unless `evenIfAnswering`, one that answers is left as it is. */
export async function restartGateway(
  patient: Patient & Witness,
  evenIfAnswering: boolean,
  pace: Pace = PACE,
): Promise<void> {
  const installed = findService(patient.install, patient.env);
  const managed = await installed?.state();
  // A definition without its manager, as in a container, is no service.
  const service = managed?.state === "unknown" ? undefined : installed;
  const found = await waitForTurn(patient, service, evenIfAnswering, pace);
  if (found.state === "starting" || (found.state === "not_running" && found.how === "restarting")) {
    return await waitForStart(patient, pace);
  }
  if (isAnswering(found) && !evenIfAnswering) return;

  const old = "process" in found ? found.process : undefined;
  if (found.state !== "not_running" && !old) {
    throw new Refusal(
      "What listens on the port is not provably this install's gateway, so it was left alone.",
      "无法证明端口上的程序是此安装的网关，因此未作处理。",
    );
  }
  // The variables and the port that it was given by hand would be lost with it.
  const env = (old && variablesOf(old.pid)) ?? patient.variables ?? patient.env;
  const { port, from } = addressOf(patient, undefined, await readLock(patient.install));
  const isExternal = { ...patient.gatewayEnv, ...env }.OPENCLAW_SUPERVISOR_MODE?.trim().toLowerCase() === "external";
  const isManaged = service && (await service.state()).state === "running";

  // A manager would give a frozen gateway over five minutes to stop.
  if (isManaged && found.state !== "silent") {
    await service.restart();
    return await waitForStart(patient, pace, old);
  }
  if (old) {
    if (isAnswering(found) && isInside(old)) {
      throw new Refusal(
        "This command runs inside the gateway, and would end with it. Use a terminal.",
        "此命令在网关内部运行，会随网关一起结束。请在终端中运行。",
      );
    }
    await endGateway(patient, old, pace.graceMs, async () => (await findGateway(patient)).state === "stopping");
  }
  if (service) {
    await startService(service);
    return await waitForStart(patient, pace);
  }
  if (isExternal) {
    return await waitForStart(patient, pace).catch((error) => {
      throw new Refusal(
        `Starting it is left to its external supervisor. ${error.message}`,
        `网关须由其外部管理程序启动。${reasonOf(error).zh}`,
      );
    });
  }
  await waitForStart(patient, pace, old, await launch(patient, env, from === "option" ? port : undefined));
}

/** Looks until there is no more reason to wait, and throws if there is one to do nothing. */
async function waitForTurn(
  patient: Patient & Witness,
  service: GatewayService | undefined,
  evenIfAnswering: boolean,
  pace: Pace,
) {
  const hasChannels = Object.keys(asObject(valueAt(patient.config?.data, ["channels"]))).length > 0;
  const end = performance.now() + SLOWEST_START_MS;
  const [hasProgressed, patientUntil] = [followProgress(), performance.now() + pace.workingMs];
  let wasStopped = patient.keepsStop ? false : undefined;
  for (let silentSince = performance.now(); performance.now() < end; await sleep(pace.pollMs)) {
    if (await isUpdating(patient))
      throw new Refusal(
        "OpenClaw's update or doctor is at work, so nothing was started.",
        "OpenClaw 的 update 或 doctor 正在执行，因此未启动网关。",
      );
    const found = await findGateway(patient, Math.min(pace.frozenMs, 2000));
    if (found.state === "remote")
      throw new Refusal(
        'gateway.mode is "remote", so no gateway is meant to run here.',
        "gateway.mode 为 remote，本机不应运行网关。",
      );
    if (found.state === "port_taken") throw portTaken(found);
    const isStopped = found.state === "not_running" && found.how === "stopped";
    wasStopped ??= isStopped;
    if (isStopped && !wasStopped)
      throw new Refusal(
        "The gateway was stopped on purpose meanwhile, so it stays stopped.",
        "网关在此期间被有意停止，因此保持停止状态。",
      );
    if (found.state === "starting" || (isAnswering(found) && !evenIfAnswering)) return found;
    if (found.state === "silent") {
      const pid = found.isSuspended ? undefined : found.process?.pid;
      if (pid && performance.now() < patientUntil && hasProgressed(pid)) silentSince = performance.now();
      if (performance.now() - silentSince < (found.isSuspended ? pace.suspendedMs : pace.frozenMs)) continue;
    } else silentSince = performance.now();
    if (found.state === "stopping") continue;
    if (found.state === "not_running" && (await hasCommand(patient, /^openclaw(-gatew|$)/, pace.appearMs))) continue;

    // The breaker costs the channels ten minutes, and under a service it arms OpenClaw's repair agent.
    const endsCleanly = isAnswering(found) ? found.process?.pid : undefined;
    const boots = recentBoots(patient.install).filter(({ pid }) => pid !== endsCleanly);
    if (!(hasChannels || service) || Date.now() > breakerClearsAt(boots)) return found;
  }
  throw new Refusal(
    "The gateway neither stopped nor settled in 15 minutes, so it was left alone.",
    "网关在 15 分钟内既未停止也未稳定，因此未作处理。",
  );
}

async function startService(service: GatewayService): Promise<void> {
  try {
    await service.start();
  } catch (error) {
    // Only root may start a system unit, but its manager restarts it unasked.
    const { state } = await service.state();
    if (state !== "running" && state !== "restarting") throw error;
  }
}

async function waitForStart(patient: Patient, pace: Pace, old?: ProcessId, ours?: Launch): Promise<void> {
  let [since, hasBegun] = [performance.now(), ours !== undefined];
  const end = since + SLOWEST_STOP_MS + SLOWEST_START_MS;
  for (; performance.now() < end; await sleep(pace.pollMs)) {
    if (old && isAlive(old) && !ours) {
      since = performance.now();
      continue;
    }
    const found = await findGateway(patient, 2000);
    if (isAnswering(found)) return ours && giveWay(ours, found.process);
    if (found.state === "port_taken") throw portTaken(found);
    if (found.state !== "not_running") hasBegun ||= found.state === "starting" && found.since !== undefined;
    else if (ours && isAlive(ours.process)) continue;
    else if (hasBegun || performance.now() - since > pace.appearMs) {
      const { cause } = (await lastFailure(patient)) ?? {};
      throw new Refusal(
        `The gateway did not start: ${cause ?? "it ended, and left no reason"}`,
        `网关未能启动：${cause ?? "进程已退出，且未留下原因"}`,
      );
    }
  }
  throw new Refusal(
    "The gateway is alive, but has not finished its start after 20 minutes. It was left running.",
    "网关仍在运行，但 20 分钟后仍未完成启动。已让它继续运行。",
  );
}

/** If another start won the lock, ours would wait for it, and take over at the owner's next stop. */
function giveWay(ours: Launch, winner?: ProcessId): void {
  if (process.platform !== "linux" || !winner || !isAlive(ours.process)) return;
  if (!lineOf(winner.pid).includes(ours.process.pid)) process.kill(-ours.process.pid, "SIGTERM");
}

function isInside(gateway: ProcessId): boolean {
  return process.env.OPENCLAW_SHELL === "exec" || lineOf(process.pid).includes(gateway.pid);
}

function portTaken({ port, owner }: Extract<GatewayState, { state: "port_taken" }>): Error {
  return new Refusal(
    `Port ${port} is held by ${owner ? `${owner.name} (pid ${owner.pid})` : "another program"}.`,
    `端口 ${port} 被${owner ? ` ${owner.name}（pid ${owner.pid}）` : "其他程序"}占用。`,
  );
}
