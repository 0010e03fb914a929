// A gateway that answers, and still does not do its work.

import { isObject } from "../../protocols/json.ts";
import { MINUTE_MS } from "../../system/time.ts";
import { openclawCommand } from "../commands.ts";
import type { Finding } from "../finding.ts";
import { type Answering, type Evidence, quote, RESTART } from "./evidence.ts";
import { recentSpawns } from "./history.ts";
import type { LogEntry } from "./log.ts";

/** So many failures in a row, the last of them so lately, are a pattern. OpenClaw backs off for up to five minutes. */
const IN_A_ROW = 3;
const LATELY_MS = 6 * MINUTE_MS;
/** Of its own making, and gone with the process. */
const OUT_OF_DESCRIPTORS = /\b(EMFILE|EBADF)\b/;

export function servingFindings(evidence: Evidence, gateway: Answering): Finding[] {
  return [rejectedEdit, suppressedChannels, failingChannels, failingParts, failingSpawns].flatMap((find) =>
    find(evidence, gateway),
  );
}

function rejectedEdit({ log, config, editedAt, install }: Evidence): Finding[] {
  const last = log.findLast(({ subsystem }) => subsystem === "gateway/reload");
  const [, isInvalid, reason] =
    /^config reload (?:(skipped \(invalid config\))|failed): (.*)/s.exec(last?.message ?? "") ?? [];
  // It logs nothing when an edit is taken back. Whether the file parses is the config probe's to say.
  if (!last || !reason || last.at < editedAt || !config || reason.includes("JSON5 parse failed")) return [];
  return [
    {
      case: "config-edit-rejected",
      category: "config",
      subject: install.configFile,
      detail: {
        en: `The gateway did not take the last edit, and runs on the config from before it: ${quote(reason)}`,
        zh: `网关没有接受最近一次修改，仍在使用修改前的配置：${quote(reason)}`,
      },
      advice: {
        en: "Correct that, or take the edit back, before the next restart.",
        zh: "请在下次重启前改正或撤回该修改。",
      },
      ...(isInvalid ? { blocksStart: true } : { isWarning: true }),
      fixes: [],
    },
  ];
}

/** It also lists as suppressed the channels that it only found a token for among its variables. */
function suppressedChannels(evidence: Evidence, { suppressed = [] }: Answering): Finding[] {
  const channels = suppressed.filter((id) => isWanted(evidence, id));
  if (channels.length === 0) return [];
  const command = `${openclawCommand(evidence.install)} gateway call channels.start --params '${JSON.stringify({ channel: channels[0] })}'`;
  return [
    {
      case: "gateway-channels-suppressed",
      category: "gateway",
      subject: "channels",
      detail: {
        en: `After three unclean boots in five minutes, the gateway has not started ${channels.join(", ")}.`,
        zh: `五分钟内发生三次异常启动后，网关没有启动 ${channels.join("、")}。`,
      },
      advice: {
        en: `A restart helps only once those boots are five minutes old. To start a channel now, run: ${command}`,
        zh: `需等这些启动过去五分钟后，重启才有效。要立即启动某个频道，请运行：${command}`,
      },
      fixes: [RESTART],
    },
  ];
}

/** `/readyz` says nothing of a channel between two of its restarts, so the log is asked too. */
function failingChannels(evidence: Evidence, gateway: Answering): Finding[] {
  const exits = Map.groupBy(
    evidence.log.filter(
      ({ subsystem, message }) => subsystem.startsWith("channels/") && message.includes("channel exited: "),
    ),
    ({ subsystem }) => subsystem.slice("channels/".length),
  );
  const failing = gateway.state === "not_ready" ? gateway.failing : [];
  const flapping = [...exits.keys()].filter((id) => isPattern(evidence, exits.get(id)));
  const channels = [...new Set([...failing, ...flapping])].filter((id) => isWanted(evidence, id));
  return channels.map((id) => {
    const logged = exits
      .get(id)
      ?.at(-1)
      ?.message.replace(/^.*?channel exited: /, "");
    const command = `\`${openclawCommand(evidence.install)} channels status --probe\``;
    return {
      case: "channel-failing",
      category: "gateway",
      subject: id,
      detail: {
        en: `The ${id} channel keeps failing${logged ? `: ${quote(logged)}` : "."}`,
        zh: `${id} 频道持续失败${logged ? `：${quote(logged)}` : "。"}`,
      },
      advice: {
        en: `Check its token, and the network to its service. ${command} tests both.`,
        zh: `请检查它的令牌以及到其服务的网络，${command} 可同时测试两者。`,
      },
      isWarning: !failing.includes(id),
      fixes: failing.includes(id)
        ? [
            {
              summary: { en: `Disable the ${id} channel, keeping its settings`, zh: `停用 ${id} 频道，保留其设置` },
              actions: [{ do: "config.set", path: ["channels", id, "enabled"], value: false }],
              needsOwner: {
                en: "It would stay off after its trouble has passed.",
                zh: "故障消失后，该频道仍会保持关闭。",
              },
            },
          ]
        : [],
    };
  });
}

function failingParts(evidence: Evidence, gateway: Answering): Finding[] {
  if (gateway.state === "ready") return [];
  const parts = gateway.failing.filter((id) => !isObject(evidence.setting("channels", id)));
  if (parts.length === 0 && gateway.failing.length > 0) return [];
  const named = quote(parts.join(", ")) || "/readyz";
  const command = `\`${openclawCommand(evidence.install)} status --deep\``;
  const needsOwner = {
    en: "It still answers, and may not start again.",
    zh: "网关目前仍有响应，重启后未必能再次启动。",
  };
  return [
    {
      case: "gateway-not-ready",
      category: "gateway",
      subject: named,
      detail: {
        en: `The gateway runs, but says that it is not ready: ${named}.`,
        zh: `网关在运行，但报告尚未就绪：${named}。`,
      },
      advice: { en: `${command} says more.`, zh: `运行 ${command} 可查看详情。` },
      // Every change to a plugin passes through this, a repair of ours included. One that has failed has another name.
      isWarning: named === "plugin-reload",
      fixes: [{ ...RESTART, needsOwner }],
    },
  ];
}

/** A spawn that OpenClaw refuses outright shows only to the model. These are the ones that it tried. */
function failingSpawns(evidence: Evidence, { since = 0 }: Answering): Finding[] {
  const programs = evidence.log.filter(({ subsystem, message }) => subsystem && message.startsWith("spawn failed: "));
  const runs = recentSpawns(evidence.install).filter(({ endedAt }) => endedAt > since);
  const streaks = Array.from(
    Map.groupBy(runs, ({ agent }) => agent ?? "main"),
    ([agent, own]) => {
      const latest = own.slice(0, IN_A_ROW).filter(({ status }) => status === "failed");
      return [agent, latest.toReversed().map(({ endedAt, error }) => ({ at: endedAt, message: error ?? "" }))] as const;
    },
  );
  return [["programs", programs] as const, ...streaks]
    .filter(([, failures]) => isPattern(evidence, failures))
    .map(([subject, failures]) => {
      const reason = quote(failures.at(-1)?.message.replace(/^spawn failed: .*?reason=/, "") ?? "");
      const needsRestart = failures === programs && OUT_OF_DESCRIPTORS.test(reason);
      const detail =
        failures === programs
          ? { en: `Agents keep failing to start programs: ${reason}`, zh: `智能体多次无法启动程序：${reason}` }
          : {
              en: `The last spawns of agent ${subject} all failed: ${reason}`,
              zh: `智能体 ${subject} 最近几次派生均失败：${reason}`,
            };
      const fixes = needsRestart ? [RESTART] : [];
      return { case: "agent-spawn-failed", category: "agent", subject, detail, isWarning: !needsRestart, fixes };
    });
}

function isPattern({ editedAt }: Evidence, failures: readonly Pick<LogEntry, "at">[] = []): boolean {
  return failures.length >= IN_A_ROW && (failures.at(-1)?.at ?? 0) > Math.max(editedAt, Date.now() - LATELY_MS);
}

function isWanted({ setting }: Evidence, channel: string): boolean {
  return isObject(setting("channels", channel)) && setting("channels", channel, "enabled") !== false;
}
