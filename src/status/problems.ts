import { VERSION } from "../config/version.ts";
import type { WatchStatus } from "../healer/watch/status.ts";
import type { Words } from "../journal/causes.ts";
import type { RelayState } from "../openclaw/status/relay.ts";

export const PROBLEMS = {
  install: (en: string): Words => ({ en, zh: `OpenClaw 的配置需要处理，可运行 clawmend setup 查看：${en}` }),
  file: (en: string): Words => ({ en, zh: `配置文件有误：${en}` }),
  unwritable: (reason: string): Words => ({
    en: `The ledger cannot be written, so guarded writes are blocked: ${reason}`,
    zh: `账本无法写入，受保护的写操作已被拦下：${reason}`,
  }),
  channel: (name: string, reason: string): Words => ({
    en: `Notifications to ${name} fail: ${reason}`,
    zh: `发往 ${name} 的通知失败：${reason}`,
  }),
  noChat: {
    en:
      "Items wait for review, and no chat is told of them. Add yours to OpenClaw's commands.ownerAllowFrom as " +
      "<channel>:<id>, such as telegram:123456. Until then, see clawmend review list.",
    zh:
      "有事项等待审核，但没有聊天会收到通知。请将你的聊天以 <渠道>:<id> 的形式（如 telegram:123456）加入 OpenClaw 的 " +
      "commands.ownerAllowFrom。",
  },
  pluginUnseen: {
    en:
      "The plugin described none of the latest requests: it is not loaded, or diagnostics-otel changes their trace ids. " +
      "Faults are still retried, but budgets count per request and cron deadlines are unknown.",
    zh:
      "插件没有描述最近的任何请求：可能未加载，或 diagnostics-otel 改动了 trace id。" +
      "故障仍会重试，但预算按单个请求计算，且无法得知定时任务的截止时间。",
  },
};

export function watchProblems({ running, service, gaveUp, log }: WatchStatus): Words[] {
  if (service && !running) {
    const en = `The service ${service.name} is not running. Run clawmend setup, and see ${log}.`;
    return [{ en, zh: `服务 ${service.name} 未在运行。请运行 clawmend setup，并查看 ${log}。` }];
  }
  if (!gaveUp) return [];
  const file = gaveUp.report ?? log;
  const en = `The watchdog has not brought the gateway back. Run clawmend heal, or see ${file}.`;
  return [{ en, zh: `看门狗未能恢复网关。请运行 clawmend heal，或查看 ${file}。` }];
}

export function relayProblems(relay: RelayState, routeIds: string[]): Words[] {
  if (relay.state === "stopped") return [];
  if (relay.state === "port_taken") {
    const en = `${relay.url} does not answer as a relay. Stop what listens there, or change relay.port and run clawmend setup.`;
    return [
      { en, zh: `${relay.url} 上运行的不是中继。请停止占用端口的程序，或修改 relay.port 后运行 clawmend setup。` },
    ];
  }
  const unserved = routeIds.filter((id) => !relay.routes.includes(id)).join(", ");
  return [
    unserved && {
      en: `The running relay has no route for ${unserved}. It may use another CLAWMEND_HOME.`,
      zh: `运行中的中继没有 ${unserved} 的路由，它可能使用了另一个 CLAWMEND_HOME。`,
    },
    relay.version !== VERSION && {
      en: `The running relay is version ${relay.version}, not ${VERSION}. Restart the gateway.`,
      zh: `运行中的中继版本是 ${relay.version}，而不是 ${VERSION}。请重启网关。`,
    },
    relay.journalError && {
      en: `The relay cannot write its journal: ${relay.journalError}`,
      zh: `中继无法写入日志：${relay.journalError}`,
    },
  ].flatMap((problem) => problem || []);
}
