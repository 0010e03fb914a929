import type { Words } from "../../journal/causes.ts";
import { formatPath, leavesOf } from "../../openclaw/config/path.ts";
import { queryState } from "../../openclaw/databases.ts";
import { freePortNear, type PortOwner } from "../../system/ports.ts";
import { openclawCommand } from "../commands.ts";
import { isReadOnly } from "../config/chart.ts";
import type { Fix } from "../finding.ts";
import { joinWords } from "../words.ts";
import type { Evidence } from "./evidence.ts";
import { FORWARDER } from "./find.ts";
import { recentBoots } from "./history.ts";
import { isAnotherInstalls } from "./lock.ts";
import { ownRoutes } from "./relay-port.ts";
import type { Witness } from "./witness.ts";

/** An OpenClaw under any of its names, or what may pass calls on to one. */
const MAY_BE_GATEWAY = /^(?:openclaw|clawdbot|moltbot|(?:auto)?ssh|socat|tailscale|kubectl|frp|systemd)/i;
/** These call out for their messages, unless they are given a webhook. Any other channel may be called at the port. */
const CALLS_OUT = /^(?:defaults|modelByChannel|discord|feishu|imessage|irc|matrix|signal|slack|telegram|whatsapp)$/;
/** As `key=value`: settings that are there for a caller from outside. */
const EXPECTS_CALLS = [
  /^gateway\.(?:bind=(?!loopback$)|tailscale\.mode=(?!off$)|auth\.mode=trusted-proxy$|http\..*enabled=true$)/,
  /^gateway\.(?:trustedProxies|publicOrigin|remote|nodes|portals|controlUi\.allowedOrigins)\b/,
  /^hooks\.enabled=true$/,
  /^(?:channels|plugins)\.[^=]*(?:webhook|callback|publicUrl|mode=(?:http|webhook)$)/i,
];
/** OpenClaw's own commands read the port from the config. An app, a browser or a node has to be told. */
const PAIRED = `select 1 from device_pairing_paired
  where coalesce(client_id, '') not in ('cli', 'gateway-client', 'openclaw-tui', 'openclaw-probe') limit 1`;

const DOUBTS = {
  holder: {
    en: "What holds the port may be another gateway, and two would take each other's messages.",
    zh: "占用该端口的可能是另一个网关，两个网关会互相抢收消息。",
  },
  stopped: { en: "The gateway was stopped on purpose.", zh: "网关是被有意停止的。" },
  paired: { en: "An app, a browser or a node may be paired with it.", zh: "可能有应用、浏览器或节点已与它配对。" },
};

/** It is made unasked only if nothing that can be seen from here would go on calling the old port. */
export async function portMove(evidence: Evidence, taken: number, owner: PortOwner | undefined): Promise<Fix[]> {
  // The relay's port is free for as long as no gateway has started the relay.
  const value = await freePortNear(taken, ownRoutes(evidence)?.port);
  if (!value || isReadOnly(evidence)) return [];
  const doubt = await doubtAbout(evidence, taken, owner);
  const dashboard = `\`${openclawCommand(evidence.install)} dashboard\``;
  return [
    {
      summary: {
        en: `Move the gateway from port ${taken} to ${value}. ${dashboard} opens its new address`,
        zh: `将网关从端口 ${taken} 改到 ${value}。${dashboard} 可打开新地址`,
      },
      actions: [{ do: "config.set", path: ["gateway", "port"], value }],
      needsOwner:
        doubt &&
        joinWords(doubt, {
          en: `Apps, webhooks and bookmarks that use port ${taken} would have to be changed too.`,
          zh: `使用端口 ${taken} 的应用、Webhook 和书签也都需要随之修改。`,
        }),
    },
  ];
}

async function doubtAbout(evidence: Evidence & Witness, port: number, owner?: PortOwner): Promise<Words | undefined> {
  const { install, keepsStop } = evidence;
  const isStranger = owner && !MAY_BE_GATEWAY.test(owner.name) && !FORWARDER.test(owner.name);
  if (!isStranger || (await isAnotherInstalls(install, owner.pid))) return DOUBTS.holder;
  if (keepsStop && /stop$/.test(recentBoots(install).map(({ outcome }) => String(outcome))[0] ?? "stop"))
    return DOUBTS.stopped;
  const setting = relianceOn(evidence, port);
  if (setting) return { en: `${setting} may rely on this port.`, zh: `${setting} 可能依赖此端口。` };
  return queryState(install, PAIRED)?.length === 0 ? undefined : DOUBTS.paired;
}

/** The setting or variable that names the port, or invites calls to it. */
function relianceOn({ config, gatewayEnv }: Evidence, port: number): string | undefined {
  const namesPort = (value: unknown): boolean => new RegExp(`(?:^|[\\s:=])${port}\\b`).test(String(value));
  const found = leavesOf(config?.data).find(({ path, value }) => {
    const name = path.join(".");
    if (name === "gateway.port") return false;
    if (path[0] === "channels" && !CALLS_OUT.test(String(path[1]))) return true;
    return namesPort(value) || EXPECTS_CALLS.some((pattern) => pattern.test(`${name}=${value}`));
  });
  return found ? formatPath(found.path) : Object.keys(gatewayEnv).find((name) => namesPort(gatewayEnv[name]));
}
