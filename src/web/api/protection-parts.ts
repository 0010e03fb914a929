import type { PartStatus, Protection } from "../contract.ts";
import type { PageStatus } from "./jobs/status.ts";
import { reasonOf } from "./refusal.ts";

export interface Facts extends PageStatus, Pick<Protection, "providers"> {
  hasTurns: boolean;
  storeError?: string;
  /** Of a shared store. */
  hostCount: number;
  autoHeal: boolean;
}

type Judged = [state: PartStatus["state"], en: string, zh: string];

const PARTS: Record<PartStatus["part"], (facts: Facts) => Judged> = {
  relay({ providers }) {
    const [names, direct] = [true, false].map((is) =>
      providers.flatMap(({ name, protected: isProtected }) => (isProtected === is ? name : [])).join(", "),
    );
    if (!names) return ["off", "No provider goes through the relay yet.", "还没有服务商经过中继。"];
    return direct
      ? ["partly", `Protects ${names}, and not ${direct}.`, `已保护 ${names}，未保护 ${direct}。`]
      : ["on", `Turns to ${names} survive the provider's faults.`, `发往 ${names} 的对话不受服务商故障影响。`];
  },
  effects({ effects, openclaw }) {
    if (!effects.guarded) {
      const [en, zh] = openclaw.plugin.setUp
        ? ["effects.guard is false", "effects.guard 已关闭"]
        : ["the plugin is off", "插件未启用"];
      return ["off", `Only \`clawmend run\` is guarded, since ${en}.`, `${zh}，目前只有 \`clawmend run\` 受保护。`];
    }
    const jobs = effects.unguardedJobs?.length;
    return jobs
      ? [
          "partly",
          `Scheduled commands that bypass the ledger: ${jobs}. See \`clawmend status\`.`,
          `有 ${jobs} 个定时命令绕过了账本，详见 \`clawmend status\`。`,
        ]
      : ["on", "Each outside action happens at most once.", "每个对外操作最多执行一次。"];
  },
  healer({ watch, autoHeal }) {
    if (!watch.running) return ["off", "The watchdog is not running.", "看门狗未在运行。"];
    if (watch.gaveUp) return ["partly", "The watchdog has not brought the gateway back.", "看门狗未能恢复网关。"];
    return autoHeal
      ? ["on", "The watchdog repairs the gateway when it fails.", "网关出故障时，看门狗会自动修复。"]
      : [
          "partly",
          "The watchdog only watches: healer.auto_heal is false.",
          "healer.auto_heal 已关闭，看门狗只监视、不修复。",
        ];
  },
  output({ contracts, providers }) {
    const count = contracts.filter(({ inForce }) => inForce).length;
    if (!providers.some((one) => one.protected))
      return ["off", "No reply passes the relay yet.", "还没有回复经过中继。"];
    return count > 0
      ? ["on", `Replies are checked. Contracts in force: ${count}.`, `回复会被检查，${count} 份约定已生效。`]
      : [
          "partly",
          "Replies are checked for damage, but no contract is in force.",
          "会检查回复是否损坏，但还没有生效的约定。",
        ];
  },
  notifications({ channels, hasOwnerChat }) {
    const failing = channels.find(({ error }) => error);
    const works = channels
      .filter(({ error }) => !error)
      .map(({ name }) => name)
      .join(", ");
    if (failing) {
      const why = reasonOf(failing.error);
      return [
        works || hasOwnerChat ? "partly" : "off",
        `${failing.name} fails: ${why}`,
        `${failing.name} 发送失败：${why}`,
      ];
    }
    if (works) return ["on", `You are told through ${works}.`, `通过 ${works} 通知你。`];
    return hasOwnerChat
      ? [
          "partly",
          "You are told in OpenClaw's chat, but only while the gateway is up.",
          "通过 OpenClaw 的聊天通知你，但仅限网关运行时。",
        ]
      : ["off", "Nobody is told when something needs a decision.", "有事项需要决定时，不会通知任何人。"];
  },
  store({ storeError, writeError, hostCount }) {
    const why = storeError ?? (writeError && reasonOf(writeError));
    if (why)
      return [
        "off",
        `Turns go on, and guarded writes are blocked: ${why}`,
        `对话不受影响，受保护的写操作已被拦下：${why}`,
      ];
    return hostCount > 0
      ? ["on", `PostgreSQL. Hosts that share it: ${hostCount}.`, `PostgreSQL，由 ${hostCount} 台主机共用。`]
      : ["on", "SQLite, on this host.", "SQLite，位于本机。"];
  },
};

export function partsOf(facts: Facts): PartStatus[] {
  return Object.entries(PARTS).map(([part, judge]) => {
    const [state, en, zh] = judge(facts);
    return { part: part as PartStatus["part"], state, detail: { en, zh } };
  });
}
