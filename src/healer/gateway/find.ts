import { findService } from "../../openclaw/service/find.ts";
import { type GatewayService, OUTPUT_BYTES } from "../../openclaw/service/service.ts";
import { type PortOwner, portOwner } from "../../system/ports.ts";
import { readProc } from "../../system/proc.ts";
import { factsOf, type ProcessFacts } from "../../system/process-facts.ts";
import { identify, type ProcessId } from "../../system/processes.ts";
import { readTail } from "../../system/tail.ts";
import { MINUTE_MS } from "../../system/time.ts";
import { examine, type Ward } from "../patient.ts";
import { addressOf } from "./address.ts";
import { recentBoots } from "./history.ts";
import { type Answer, knock } from "./knock.ts";
import { lastLaunch, outputFile } from "./launch.ts";
import { hasContainersLock, isAnotherInstalls, type Lock, readLock } from "./lock.ts";
import { readLog } from "./log.ts";

const QUICK_ANSWER_MS = 400;
/** OpenClaw itself waits five minutes for a lock, and as long for a migration. */
export const SLOWEST_START_MS: number = 15 * MINUTE_MS;
/** OpenClaw lets running turns finish for up to 330 s. */
export const SLOWEST_STOP_MS = 340_000;
/** For its successor to take the lock, when a gateway restarts itself. */
const HANDOVER_MS = 3 * MINUTE_MS;
/** With a channel failing it never says that it is ready. */
const STARTED = /^gateway (ready$|startup outcomes: )/;

/** Of Docker, Podman and their kin. One that runs as root cannot be seen at all. */
export const FORWARDER: RegExp =
  /docker|vpnkit|rootless(?:port|kit)|slirp4netns|^pasta|gvproxy|conmon|wslrelay|orbstack|limactl/i;

/** `process` is there only where it is provably this install's gateway. */
interface Alive {
  port: number;
  process?: ProcessId;
  /** When it began to start. */
  since?: number;
}

export type GatewayState =
  /** `gateway.mode` is "remote": none is meant to run here. */
  | { state: "remote" }
  /**
   * `stopped`: on purpose. `crashed`: killed, or a start failed. `restarting`: its service manager, or the gateway
   * itself, is about to start it. `unknown`: it may never have run.
   */
  | { state: "not_running"; port: number; how: "stopped" | "crashed" | "restarting" | "unknown" }
  | ({ state: "starting" } & Alive)
  /** It is finishing its work before a stop or a restart. */
  | ({ state: "stopping" } & Alive)
  /** `suppressed`: channels that it has chosen not to start. */
  | ({ state: "ready"; suppressed?: string[] } & Alive)
  | ({ state: "not_ready"; failing: string[]; suppressed?: string[] } & Alive)
  /** It gave no answer in time, once. A busy gateway does that too. */
  | ({ state: "silent"; isSuspended?: boolean } & Alive)
  /** By another program, or a gateway that is provably another install's. */
  | { state: "port_taken"; port: number; owner?: PortOwner };

/** The lock of the last gateway that was seen to have finished its start. */
let lastStarted: number | undefined;
/** Where a gateway with no lock has last answered. */
let unprovenPort: number | undefined;

/** It changes nothing, and while the gateway answers it starts no program and opens no database. */
export async function findGateway(ward: Ward, answerWithinMs: number = QUICK_ANSWER_MS): Promise<GatewayState> {
  const anyLock = await readLock(ward.install, true);
  const lock = anyLock?.role === "gateway" ? anyLock : undefined;
  const service = findService(ward.install, ward.env);
  const address = addressOf(ward, service, lock);
  if (address.isRemote && !lock?.holder) return { state: "remote" };
  const port = (lock?.holder && lock.port) || address.port;
  const answer = await knock(port, address.isTls, answerWithinMs);
  if (answer.is === "gateway" && lock?.holder) {
    if (answer.phase !== "starting") lastStarted = lock.takenAt;
    return asAnswered(answer, aliveAs(lock, port));
  }

  // It may have ended, or taken its lock, while we waited.
  const now = await readLock(ward.install, answer.is !== "silence");
  if (now?.role === "gateway" && now.holder) return await withoutAnswer(ward, now, now.holder, answer, port);
  if (answer.is === "refused" || lock?.holder) return await withoutLock(ward, service, now?.role === "gateway", port);
  const owner = await portOwner(port);
  if (owner && (await isAnotherInstalls(ward.install, owner.pid))) return { state: "port_taken", port, owner };
  // A gateway in a container, or of another version, leaves no lock that could be checked from here.
  if (answer.is === "gateway") {
    unprovenPort = port;
    return asAnswered(answer, { port });
  }
  // What forwards a container's port takes the call while the gateway is frozen, and hangs up while it starts.
  const isMute = answer.is === "silence" || (answer.is === "stranger" && answer.isHangUp);
  const isContained = owner ? FORWARDER.test(owner.name) : unprovenPort === port || hasContainersLock(ward.install);
  if (isMute && isContained) return { state: "silent", port };
  if (owner?.name.startsWith("openclaw")) return { state: answer.is === "silence" ? "silent" : "ready", port };
  // A killed gateway's port stays open, with no owner to be seen, until the last of its threads has gone.
  const isRemnant =
    !owner && ((now && readProc(`${now.pid}/stat`)) || (await knock(port, false, QUICK_ANSWER_MS)).is === "refused");
  return isRemnant
    ? await withoutLock(ward, service, now?.role === "gateway", port)
    : { state: "port_taken", port, owner };
}

function aliveAs({ pid, takenAt }: Lock, port: number): Alive {
  return { port, process: identify(pid), since: takenAt };
}

function asAnswered({ phase, readiness }: Extract<Answer, { is: "gateway" }>, alive: Alive): GatewayState {
  const { isReady, failing, suppressed } = readiness;
  if (phase !== "started") return { state: phase === "starting" ? "starting" : "stopping", ...alive };
  return isReady ? { state: "ready", suppressed, ...alive } : { state: "not_ready", failing, suppressed, ...alive };
}

/** Our gateway is alive, and it is not what answered. */
async function withoutAnswer(
  ward: Ward,
  lock: Lock,
  { isSuspended }: ProcessFacts,
  answer: Answer,
  port: number,
): Promise<GatewayState> {
  const alive = aliveAs(lock, port);
  if (answer.is === "gateway") return asAnswered(answer, alive);
  if (isSuspended) return { state: "silent", isSuspended, ...alive };
  const owner = answer.is === "stranger" ? await portOwner(port) : undefined;
  if (owner && owner.pid !== lock.pid) return { state: "port_taken", port, owner };

  const said = readLog(examine(ward), lock.takenAt).filter(({ subsystem }) => subsystem === "gateway");
  const stop = said.findLast(({ message }) => /^received SIG\w+; (shutting down|restarting)/.test(message));
  if (stop && Date.now() - stop.at < SLOWEST_STOP_MS) return { state: "stopping", ...alive };
  const hasStarted = lastStarted === lock.takenAt || said.some(({ message }) => STARTED.test(message));
  // A start blocks the gateway's only thread for long stretches, also once it listens.
  if (!hasStarted && Date.now() - lock.takenAt < SLOWEST_START_MS) return { state: "starting", ...alive };
  // It answers in a way that we do not know, as another version may. That is no reason to end it.
  return { state: owner ? "ready" : "silent", ...alive };
}

/** A start takes its lock late, after it has loaded its code. Until then only whoever started it knows of it. */
async function withoutLock(
  ward: Ward,
  service: GatewayService | undefined,
  hasStaleLock: boolean,
  port: number,
): Promise<GatewayState> {
  const down = (how: Extract<GatewayState, { how: string }>["how"]): GatewayState => ({
    state: "not_running",
    port,
    how,
  });
  const isRecent = (at: number, withinMs: number): boolean => Date.now() - at < withinMs;
  const [boot] = recentBoots(ward.install);
  const launch = lastLaunch(ward);
  const isBootLater = (at: number): boolean => boot !== undefined && boot.startedAt > at;
  const managed = await service?.state();
  const managedAt = managed?.state === "running" ? (await factsOf(managed.pid ?? 0))?.startedAt : undefined;
  const since = launch?.isAlive ? launch.at : managedAt;

  if (since !== undefined && !isBootLater(since)) {
    return isRecent(since, SLOWEST_START_MS) ? { state: "starting", port, since } : down("crashed");
  }
  // The process has outlived its gateway: for a moment as it ends, or for good after a failed reload.
  if (since !== undefined && boot?.endedAt && isRecent(boot.endedAt, 30_000)) return { state: "stopping", port };
  if (managed?.state === "running") {
    if (since !== undefined) return down("crashed");
    // The manager has yet to notice that its process has died. Task Scheduler names none.
    return managed.pid ? down("restarting") : { state: "starting", port };
  }
  if (managed?.state === "restarting" || managed?.state === "stopped") return down(managed.state);
  // A unit stays failed while its owner runs a gateway by hand, and stops that.
  if (managed?.state === "failed" && (boot?.endedAt ?? 0) <= (managed.endedAt ?? Infinity)) return down("crashed");
  if (launch && !isBootLater(launch.at)) {
    // Its boot may be missing only because the database cannot be read.
    const wasSignalled = /\[gateway\] received SIG\w+; shutting down/.test(readTail(outputFile(ward), OUTPUT_BYTES));
    return down(wasSignalled ? "stopped" : "crashed");
  }
  if (!boot || boot.endedAt === null) return down(boot || hasStaleLock ? "crashed" : "unknown");
  if (boot.outcome === "planned_restart") return down(isRecent(boot.endedAt, HANDOVER_MS) ? "restarting" : "crashed");
  const wasAskedToStop =
    boot.outcome === "clean_stop" || (boot.outcome === "forced_stop" && !/restart/.test(boot.reason ?? ""));
  return down(wasAskedToStop ? "stopped" : "crashed");
}
