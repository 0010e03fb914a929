import type { Words } from "../../journal/causes.ts";
import type { Alert } from "./alerts.ts";

const HEAL = { en: "Run `clawmend heal` on that machine.", zh: "请在该机器上运行 `clawmend heal`。" };

export const ALERTS: Record<Alert["kind"], { title: Words; next?: Words }> = {
  gateway_down: {
    title: {
      en: "The gateway is down, and the watchdog has not brought it back",
      zh: "网关已停止，看门狗未能将其恢复",
    },
    next: HEAL,
  },
  gateway_back: { title: { en: "The gateway is serving again", zh: "网关已恢复服务" } },
  repaired: {
    title: { en: "A fault was repaired", zh: "已修复故障" },
    next: { en: "`clawmend stats` shows the repairs so far.", zh: "可用 `clawmend stats` 查看修复记录。" },
  },
  repair_failed: { title: { en: "A fault was not repaired", zh: "故障未能修复" }, next: HEAL },
  database_down: {
    title: {
      en: "clawmend's database cannot be written, so outside writes are held",
      zh: "clawmend 的数据库无法写入，对外写操作已暂停",
    },
    next: {
      en: "Model turns go on. Run `clawmend status` on that machine.",
      zh: "模型对话不受影响。请在该机器上运行 `clawmend status`。",
    },
  },
  database_back: {
    title: {
      en: "clawmend's database is back, and outside writes go on",
      zh: "clawmend 的数据库已恢复，对外写操作恢复正常",
    },
  },
  output_failed: {
    title: { en: "The work did not go on with an output that you accepted", zh: "未能使用你采纳的输出继续工作" },
    next: { en: "The item's page has the accepted text.", zh: "被采纳的内容见该事项的页面。" },
  },
};

export const REPORT: Words = { en: "Report", zh: "报告" };

export const LOCAL_LINK: Words = {
  en: "The link opens only on clawmend's own machine. From elsewhere, send `/clawmend` in your OpenClaw chat.",
  zh: "链接只能在运行 clawmend 的机器上打开。在别处请到 OpenClaw 对话中发送 `/clawmend`。",
};

export function fromHost(host: string): Words {
  return { en: `clawmend on ${host}`, zh: `来自 ${host} 的 clawmend 通知` };
}

export function earlierAlerts(count: number): Words {
  return {
    en: `… and ${count} earlier. See \`clawmend status\`.`,
    zh: `……此前另有 ${count} 条，可用 \`clawmend status\` 查看现状。`,
  };
}

export const TEST: Words = {
  en: "This is a test. What needs your decision, and news of faults, will come here.",
  zh: "这是一条测试消息。需要你决定的事项和故障通知都会发到这里。",
};

export function unsetVariable(name: string, file: string): Words {
  return {
    en: `The variable ${name} is not set. Add the line ${name}=… to ${file}, since services do not see your shell's variables.`,
    zh: `变量 ${name} 未设置。后台服务读不到终端里的变量，请在 ${file} 中加入一行 ${name}=…。`,
  };
}

export function malformedVariable(name: string, key: string): Words {
  return {
    en: `The variable ${name} holds no valid \`${key}\`. Copy the whole value again.`,
    zh: `变量 ${name} 的值不是有效的 \`${key}\`，请重新完整复制。`,
  };
}

export function onlyInShell(file: string): Words {
  return {
    en: `Its variables come from this shell, and services do not see those. Put them in ${file}.`,
    zh: `该渠道的变量来自当前终端，后台服务读不到。请把它们写入 ${file}。`,
  };
}
