import { findGateway } from "../healer/gateway/find.ts";
import type { Ward } from "../healer/patient.ts";
import { type WatchService, watchService } from "../healer/watch/service/service.ts";
import { watchStatus } from "../healer/watch/status.ts";
import { oneLine } from "../journal/one-line.ts";
import { redact } from "../journal/redact.ts";
import { runOpenClaw } from "../openclaw/command.ts";
import { findService } from "../openclaw/service/find.ts";

const INSTALL_GATEWAY_MS = 180_000;

export interface ServicePlan {
  /** Present if it is to be installed, or started again. */
  watch?: WatchService;
  /** Whether OpenClaw's own service is to be offered. */
  offersGateway: boolean;
  /** What is about to happen. */
  changes: string[];
  /** What is left to the user. */
  advice: string[];
}

export async function planServices(ward: Ward, isWanted: boolean): Promise<ServicePlan> {
  const service = watchService(ward);
  const { running } = watchStatus(ward);
  const flag = ward.install.profile ? ` --profile ${ward.install.profile}` : "";
  if (!isWanted || !(await service?.isUsable()) || !service) {
    const why = isWanted ? "This user has no service manager" : "No service is installed";
    const advice = `${why}, so run \`clawmend watch${flag}\` yourself to have the gateway watched. It starts the gateway too.`;
    return { offersGateway: false, changes: [], advice: running ? [] : [advice] };
  }
  const watch = service.isCurrent() && running ? undefined : service;
  const changes = watch ? [`The watchdog will run as ${watch.name}, under ${watch.manager}: ${watch.file}`] : [];
  const hookFile = watch?.hookFile();
  if (hookFile) changes.push(`OpenClaw's service will have its config repaired before each start: ${hookFile}`);
  const state = findService(ward.install, ward.env) ? undefined : (await findGateway(ward)).state;
  if (state === undefined || state === "remote") return { watch, offersGateway: false, changes, advice: [] };
  if (state === "not_running") {
    changes.push("OpenClaw has no service of its own. `openclaw gateway install` adds one, and starts the gateway.");
    return { watch, offersGateway: true, changes, advice: [] };
  }
  // The service's gateway would find the port taken, and stay down.
  const advice = `OpenClaw has no service of its own, and its port is in use. To add one, stop the gateway and run \`openclaw${flag} gateway install\`.`;
  return { watch, offersGateway: false, changes, advice: [advice] };
}

export interface ServiceResult {
  service: "gateway" | "watch";
  ok: boolean;
  text: string;
}

export async function installGatewayService({ install }: Ward): Promise<ServiceResult> {
  const result = await runOpenClaw(install, ["gateway", "install"], INSTALL_GATEWAY_MS);
  if (result.ok) return { service: "gateway", ok: true, text: "OpenClaw's own service is installed." };
  const reason = oneLine(redact(result.output), 500) || result.reason.replace("_", " ");
  return { service: "gateway", ok: false, text: `\`openclaw gateway install\` failed: ${reason}` };
}

export async function installWatchService(service: WatchService): Promise<ServiceResult> {
  try {
    await service.install();
    return {
      service: "watch",
      ok: true,
      text: "The watchdog is installed. Prove it with clawmend heal --test-trigger.",
    };
  } catch (error) {
    const text = `The watchdog could not be installed: ${(error as Error).message}\nRun clawmend watch yourself, or setup again.`;
    return { service: "watch", ok: false, text };
  }
}
