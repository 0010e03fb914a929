import type { Words } from "../../journal/causes.ts";
import { findService } from "../../openclaw/service/find.ts";
import { openclawCommand } from "../commands.ts";
import type { Finding } from "../finding.ts";
import { addressOf } from "./address.ts";
import { lastFailure } from "./cause.ts";
import { type Evidence, isAnswering, restartFix } from "./evidence.ts";
import type { GatewayState } from "./find.ts";
import { isUpdating } from "./updating.ts";
import type { Witness } from "./witness.ts";

type In<State> = Extract<GatewayState, { state: State }>;

const ABOUT = { category: "gateway", subject: "gateway" } as const;

const HOW: Record<In<"not_running">["how"], Words> = {
  stopped: { en: "The gateway is not running: it was stopped.", zh: "网关未运行：它已被停止。" },
  crashed: {
    en: "The gateway is not running: it crashed, or failed to start.",
    zh: "网关未运行：它已崩溃或启动失败。",
  },
  restarting: { en: "The gateway has ended, and is about to be started again.", zh: "网关已退出，即将被重新启动。" },
  unknown: { en: "The gateway is not running.", zh: "网关未运行。" },
};
const UPDATING: Words = {
  en: "The gateway is not running, while OpenClaw's update or doctor is at work.",
  zh: "网关未运行，OpenClaw 的 update 或 doctor 正在执行。",
};

/** Whether there is a gateway that answers, and if not, why. */
export async function livenessFindings(evidence: Evidence): Promise<Finding[]> {
  const { gateway } = evidence;
  if (gateway.state === "not_running") return await down(evidence, gateway);
  if (gateway.state === "silent") return [frozen(evidence, gateway)];
  // The port of a config that does not parse is a guess.
  if (gateway.state === "port_taken") return evidence.config ? [await portTaken(evidence, gateway)] : [];
  if (isAnswering(gateway) && !gateway.process) return [unproven(gateway.port)];
  if (gateway.state !== "starting" && gateway.state !== "stopping") return [];
  const detail = {
    starting: { en: "The gateway is still starting.", zh: "网关仍在启动中。" },
    stopping: { en: "The gateway is stopping or restarting.", zh: "网关正在停止或重启。" },
  }[gateway.state];
  return [{ ...ABOUT, case: "gateway-not-ready", detail, isWarning: true, fixes: [] }];
}

async function down(evidence: Evidence & Witness, { how }: In<"not_running">): Promise<Finding[]> {
  const finding = { ...ABOUT, case: "gateway-down" };
  if (await isUpdating(evidence)) return [{ ...finding, detail: UPDATING, isWarning: true, fixes: [] }];
  if (how === "stopped" && evidence.keepsStop) return [{ ...finding, detail: HOW[how], isWarning: true, fixes: [] }];
  const fixes = [restartFix({ en: "Start the gateway", zh: "启动网关" }, true)];
  return [{ ...finding, detail: HOW[how], fixes }, ...(how === "stopped" ? [] : await startFailure(evidence))];
}

/** A warning, since only another start can tell whether its cause is still there. */
async function startFailure(evidence: Evidence): Promise<Finding[]> {
  const failure = evidence.config && (await lastFailure(evidence));
  if (!failure || failure.at < evidence.editedAt) return [];
  const { cause } = failure;
  if (/EADDRINUSE|already (listening|running)/.test(cause)) return [];
  const detail = { en: `Its last start failed: ${cause}`, zh: `上一次启动失败：${cause}` };
  const command = `${openclawCommand(evidence.install)} gateway run`;
  const advice = { en: `\`${command}\` shows its whole output.`, zh: `运行 \`${command}\` 可查看完整输出。` };
  return [{ ...ABOUT, case: "gateway-start-failed", detail, advice, isWarning: true, fixes: [] }];
}

function frozen({ isHurried }: Evidence, { isSuspended, process, port }: In<"silent">): Finding {
  const finding = { ...ABOUT, case: "gateway-frozen" };
  if (isHurried && !isSuspended) {
    const detail = {
      en: "The gateway did not answer at once. It may only be busy.",
      zh: "网关没有立即响应，可能只是繁忙。",
    };
    const advice = {
      en: "`clawmend heal` waits longer, and restarts it only if it is frozen.",
      zh: "`clawmend heal` 会等待更久，确认卡死后才重启它。",
    };
    return { ...finding, detail, advice, isWarning: true, fixes: [] };
  }
  if (!process) {
    const detail = {
      en: `The gateway on port ${port} does not answer. It is out of clawmend's reach, as in a container.`,
      zh: `端口 ${port} 上的网关没有响应。clawmend 无法控制它（例如它运行在容器中）。`,
    };
    const advice = {
      en: "Unless it is still starting, restart it where it runs, as with `docker restart`.",
      zh: "如果它不是仍在启动，请在其运行的地方重启它，例如使用 `docker restart`。",
    };
    return { ...finding, detail, advice, fixes: [] };
  }
  const { pid } = process;
  const detail = isSuspended
    ? { en: `The gateway (pid ${pid}) is suspended.`, zh: `网关（pid ${pid}）已被挂起。` }
    : { en: `The gateway (pid ${pid}) is alive, but does not answer.`, zh: `网关（pid ${pid}）仍在运行，但没有响应。` };
  const summary = {
    en: "End the gateway if it stays silent, and start it",
    zh: "若网关持续无响应，则结束并重新启动它",
  };
  return { ...finding, detail, fixes: [restartFix(summary, true)] };
}

function unproven(port: number): Finding {
  const detail = {
    en: `A gateway answers on port ${port}. No lock shows that it is this install's, so clawmend will not end it.`,
    zh: `端口 ${port} 上有网关响应，但没有锁文件能证明它属于此安装，因此 clawmend 不会结束它。`,
  };
  return { ...ABOUT, case: "gateway-port-taken", detail, isWarning: true, fixes: [] };
}

async function portTaken(evidence: Evidence, { port, owner }: In<"port_taken">): Promise<Finding> {
  const { from } = addressOf(evidence, findService(evidence.install, evidence.env));
  const who: Words = owner
    ? { en: `${owner.name} (pid ${owner.pid})`, zh: ` ${owner.name}（pid ${owner.pid}）` }
    : { en: "a program of another user's", zh: "其他用户的程序" };
  const reinstall = `\`${openclawCommand(evidence.install)} gateway install --force\``;
  const move: Words =
    from === "service"
      ? { en: `change gateway.port and run ${reinstall}`, zh: `修改 gateway.port 后运行 ${reinstall}` }
      : from === "variable"
        ? { en: "change OPENCLAW_GATEWAY_PORT", zh: "修改环境变量 OPENCLAW_GATEWAY_PORT" }
        : { en: "change gateway.port", zh: "修改 gateway.port" };
  return {
    case: "gateway-port-taken",
    category: "gateway",
    subject: String(port),
    detail: {
      en: `The gateway's port ${port} is held by ${who.en}, which is not this install's gateway.`,
      zh: `网关端口 ${port} 被${who.zh}占用，它不是此安装的网关。`,
    },
    advice: { en: `Stop that program, or ${move.en}.`, zh: `请停止该程序，或${move.zh}。` },
    blocksStart: true,
    fixes: from === "config" ? await (await import("./move-port.ts")).portMove(evidence, port, owner) : [],
  };
}
