// Whether clawmend's plugin and relay really run where `setup` put them.
import { existsSync } from "node:fs";
import type { Words } from "../../journal/causes.ts";
import { parseRouteUrl } from "../../openclaw/route-url.ts";
import { isRelayService } from "../../openclaw/setup/local-service.ts";
import { PLUGIN_ID } from "../../openclaw/setup/plugin.ts";
import { probeRelay } from "../../openclaw/status/relay.ts";
import { hasSignOfLife } from "../../openclaw/status/sign-of-life.ts";
import { asArray, asObject, asString } from "../../protocols/json.ts";
import { portOwner } from "../../system/ports.ts";
import type { Finding } from "../finding.ts";
import { type Evidence, isAnswering, quote, RESTART } from "./evidence.ts";
import { isSwitchedOn, loadedIn, pluginFailures } from "./plugins.ts";

/** For a running gateway to load a plugin that was added to its config. */
const RELOAD_MS = 90_000;
const SET_UP_AGAIN: Words = { en: "Run `clawmend setup`.", zh: "请运行 `clawmend setup`。" };

export function ownPluginFindings(evidence: Evidence): Finding[] {
  const { gateway, setting, log, editedAt } = evidence;
  if (!setting("plugins", "entries", PLUGIN_ID) || !isSwitchedOn(evidence, PLUGIN_ID)) return [];
  if (!isAnswering(gateway) || !gateway.process || gateway.since === undefined) return [];
  const home = asString(setting("plugins", "entries", PLUGIN_ID, "config", "home")) || evidence.home;
  if (hasSignOfLife(home, gateway.process.pid, gateway.since)) return [];
  const failure = pluginFailures(evidence).find(({ id }) => id === PLUGIN_ID);
  // On a full disk it runs and leaves no sign.
  if (!failure && log.some(({ message }) => loadedIn(message).includes(PLUGIN_ID))) return [];
  if (!failure && Date.now() - editedAt < RELOAD_MS) return [];

  const mayLoadNow = failure ? !failure.isCurrent : editedAt > gateway.since;
  const error = failure && quote(failure.error);
  return [
    {
      case: "clawmend-plugin-not-loaded",
      category: "gateway",
      subject: PLUGIN_ID,
      detail: {
        en: `The gateway runs without clawmend's plugin, so its writes are not guarded${error ? `: ${error}` : "."}`,
        zh: `网关没有加载 clawmend 插件，其写操作不受保护${error ? `：${error}` : "。"}`,
      },
      advice: {
        en: "Reinstall clawmend if its files are damaged, run `clawmend setup`, and restart the gateway.",
        zh: "如果 clawmend 的文件已损坏，请重新安装；然后运行 `clawmend setup` 并重启网关。",
      },
      fixes: mayLoadNow ? [RESTART] : [],
    },
  ];
}

/** A stopped relay is no fault in itself, since OpenClaw starts it for the next turn. */
export async function relayFindings({ setting, gateway }: Evidence): Promise<Finding[]> {
  const providers = Object.values(asObject(setting("models", "providers"))).map(asObject);
  const routes = providers
    .flatMap((provider) => [provider, ...asArray(provider.models).map(asObject)])
    .flatMap(({ baseUrl }) => parseRouteUrl(asString(baseUrl)) ?? []);
  const port = routes[0]?.port;
  if (port === undefined || port > 65_535) return [];
  const fault = (detail: Words, advice: Words): Finding[] => [
    { case: "clawmend-relay-down", category: "gateway", subject: String(port), detail, advice, fixes: [] },
  ];

  const relay = await probeRelay(port);
  if (relay.state === "port_taken") {
    const owner = await portOwner(port);
    const who = owner ? ` (${owner.name}, pid ${owner.pid})` : "";
    return fault(
      {
        en: `What listens on the relay's port ${port}${who} does not answer as a relay, so turns fail.`,
        zh: `中继端口 ${port} 上的程序${who}没有作出中继应有的响应，对话会因此失败。`,
      },
      {
        en: "Stop that program, or change relay.port and run `clawmend setup`.",
        zh: "请停止该程序，或修改 relay.port 后运行 `clawmend setup`。",
      },
    );
  }
  if (relay.state === "running") {
    const lost = [...new Set(routes.map(({ id }) => id))].filter((id) => !relay.routes.includes(id)).join(", ");
    const detail = {
      en: `The relay has no route for ${lost}. Its routes.json is gone, or it uses another CLAWMEND_HOME.`,
      zh: `中继缺少 ${lost} 的路由：routes.json 已丢失，或它使用了另一个 CLAWMEND_HOME。`,
    };
    return lost ? fault(detail, SET_UP_AGAIN) : [];
  }
  const starters = providers
    .map(({ localService }) => asObject(localService))
    .filter(({ healthUrl }) => isRelayService({ healthUrl: asString(healthUrl) }));
  const files = starters.flatMap(({ command, args }) => [asString(command), asString(asArray(args)[0])]);
  const gone = files.find((file) => file && !file.includes("${") && !existsSync(file));
  if (gone) {
    return fault(
      {
        en: `OpenClaw starts the relay with ${gone}, which is gone.`,
        zh: `OpenClaw 用来启动中继的 ${gone} 已不存在。`,
      },
      SET_UP_AGAIN,
    );
  }
  if (!isAnswering(gateway)) return [];
  const detail = {
    en: "The relay is not running, so scheduled jobs are skipped until it is.",
    zh: "中继未运行，在它启动之前定时任务会被跳过。",
  };
  return fault(detail, SET_UP_AGAIN).map((finding) => ({ ...finding, isWarning: starters.length > 0 }));
}
