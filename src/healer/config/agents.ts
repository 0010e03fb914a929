import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { formatPath, type Place, valueAt } from "../../openclaw/config/path.ts";
import { withVariables } from "../../openclaw/config/variables.ts";
import { expandHome } from "../../openclaw/install.ts";
import { asArray, asObject, isObject, type JsonObject } from "../../protocols/json.ts";
import type { Finding } from "../finding.ts";
import { realPath } from "../storage/layout.ts";
import {
  at,
  type Chart,
  DOCTOR,
  type Edit,
  moving,
  offered,
  oneOrOffered,
  possible,
  removing,
  setting,
} from "./chart.ts";
import type { Fault } from "./faults.ts";
import { nearest } from "./spelling.ts";

export interface Agent {
  id: string;
  path: Place;
  entry: JsonObject;
}

const REROUTES = {
  en: "Those chats would reach another agent, which may have wider powers.",
  zh: "这些会话将转给另一个智能体，而它的权限可能更大。",
};
const LOSES_FOLDER = {
  en: "That agent would no longer see the logins and history in the shared folder. Nothing is deleted.",
  zh: "该智能体将不再使用共享目录中的登录信息和历史记录。不会删除任何文件。",
};

/** OpenClaw's messages about its agents, and the fixes for each. */
const RULES: { when: RegExp; findings(chart: Chart, fault: Fault): Finding[] }[] = [
  {
    when: /duplicate agentDir/i,
    findings: (chart, fault) => (sharedFolders(chart).length > 0 ? [] : [badEntry(chart, fault, [])]),
  },
  { when: /^Unknown agent id/, findings: unknownAgent },
  { when: /at most one default/, findings: (chart, fault) => [badEntry(chart, fault, oneDefault(chart))] },
  {
    when: /cannot be combined with a legacy default/,
    findings: (chart, fault) => [badEntry(chart, fault, withoutDefaults(chart))],
  },
  {
    when: /expected record, received array/,
    findings: (chart, fault) => [badEntry(chart, fault, [moving(fault.path, ["agents", "list"])])],
  },
  { when: /Invalid key in record/, findings: (chart, fault) => [badEntry(chart, fault, validId(fault))] },
];

export function agentsIn(data: unknown): Agent[] {
  const entries = Object.entries(asObject(valueAt(data, ["agents", "entries"])));
  const list = asArray(valueAt(data, ["agents", "list"]));
  return [
    ...entries.map(([id, entry]) => ({ id, path: ["agents", "entries", id], entry: asObject(entry) })),
    ...list.map((entry, index) => ({
      id: String(asObject(entry).id),
      path: ["agents", "list", index],
      entry: asObject(entry),
    })),
  ];
}

export function isAboutRoster({ path, message }: Fault): boolean {
  const isInRoster = path[0] === "agents" && path.length <= 3 && path[1] !== "defaults";
  return /^Unknown agent id/.test(message) || (isInRoster && RULES.some(({ when }) => when.test(message)));
}

export function agentFindings(chart: Chart, fault: Fault): Finding[] {
  return RULES.find(({ when }) => when.test(fault.message))?.findings(chart, fault) ?? [];
}

/** OpenClaw is asked with a stand-in for its state folder, where it cannot see a clash with an agent's own folder. */
export function sharedFolders(chart: Chart): Finding[] {
  const { install, gatewayEnv } = chart.patient;
  const ownFolder = (id: string): string => realPath(join(install.stateDir, "agents", id.toLowerCase(), "agent"));
  const folderOf = ({ id, entry: { agentDir } }: Agent): string =>
    realPath(
      (typeof agentDir === "string" && expandHome(withVariables(agentDir, gatewayEnv) as string, install.userHome)) ||
        ownFolder(id),
    );
  const byFolder = Map.groupBy(agentsIn(chart.config.data), folderOf);

  return [...byFolder]
    .filter(([, agents]) => new Set(agents.map(({ id }) => id.toLowerCase())).size > 1)
    .map(([folder, agents]) => {
      const before = agentsIn(chart.background.earlier).filter((agent) => folderOf(agent) === folder);
      const owner = [
        agents.filter(({ id }) => ownFolder(id) === folder),
        agents.filter(({ id }) => before.some((agent) => agent.id === id)),
        agents.filter(({ id }) => folder.split(sep).slice(-2).includes(id)),
        // Nobody has used a folder that does not exist.
        existsSync(folder) ? [] : agents.slice(0, 1),
      ].find((candidates) => candidates.length === 1)?.[0];
      const leaveTo = (keeper: Agent): Edit => {
        const others = agents.filter((agent) => agent !== keeper && agent.entry.agentDir !== undefined);
        const ids = others.map(({ id }) => id).join(", ");
        return {
          summary: {
            en: `Leave the folder to ${keeper.id}, and comment out the agentDir of ${ids}`,
            zh: `目录留给 ${keeper.id}，注释掉 ${ids} 的 agentDir`,
          },
          actions: others.flatMap(({ path }) => removing([...path, "agentDir"]).actions),
        };
      };
      const ids = agents.map(({ id }) => id).join(", ");
      return {
        case: "agent-dir-shared",
        category: "agent",
        subject: folder,
        detail: { en: `The agents ${ids} share the folder ${folder}.`, zh: `智能体 ${ids} 共用目录 ${folder}。` },
        advice: {
          en: "Give each an agentDir of its own, or none.",
          zh: "请为每个智能体设置各自的 agentDir，或不设置。",
        },
        blocksStart: true,
        fixes: possible(chart, owner ? [leaveTo(owner)] : offered(agents.map(leaveTo), LOSES_FOLDER)),
      };
    });
}

function unknownAgent(chart: Chart, { path }: Fault): Finding[] {
  const { data } = chart.config;
  const name = String(valueAt(data, path));
  const known = agentsIn(data).map(({ id }) => id);
  const ids = known.length > 0 ? known : ["main"];
  const to = (id: string): Edit => setting(path, id, JSON.stringify(id));
  // `work2` is another agent than `work1`.
  const meant = nearest(name, ids).filter((id) => id.replace(/\D/g, "") === name.replace(/\D/g, ""));
  const isBinding = path[0] === "bindings";
  const dropping = removing(isBinding ? path.slice(0, 2) : path);
  const channel = valueAt(data, [...path.slice(0, 2), "match", "channel"]);
  const section = valueAt(data, ["channels", String(channel)]);
  const isIdle = isBinding && (!isObject(section) || section.enabled === false) && channel !== "webchat";
  const fixes =
    meant.length > 0
      ? oneOrOffered(meant.map(to))
      : isIdle
        ? [dropping]
        : offered([dropping, ...ids.map(to)], REROUTES);
  const where = at(chart, path);
  return [
    {
      case: "agent-binding-unknown",
      category: "agent",
      subject: `${formatPath(path)} ${name}`,
      detail: { en: `${where}: there is no agent "${name}".`, zh: `${where}：不存在智能体“${name}”。` },
      advice: {
        en: `Name one of: ${ids.join(", ")}. Or add that agent.`,
        zh: `请改为以下之一：${ids.join("、")}；或添加该智能体。`,
      },
      blocksStart: true,
      fixes: possible(chart, fixes),
    },
  ];
}

function oneDefault({ config, background }: Chart): Edit[] {
  const defaultsOf = (data: unknown): Agent[] => agentsIn(data).filter(({ entry }) => entry.default === true);
  const marked = defaultsOf(config.data);
  const before =
    defaultsOf(background.earlier)[0]?.id ??
    (agentsIn(background.earlier).length > 1 ? undefined : agentsIn(background.earlier)[0]?.id);
  const keeping = (kept: Agent): Edit => ({
    summary: { en: `Keep ${kept.id} as the default agent`, zh: `保留 ${kept.id} 为默认智能体` },
    actions: marked.filter((agent) => agent !== kept).flatMap(({ path }) => removing([...path, "default"]).actions),
  });
  const same = marked.filter(({ id }) => id === (before ?? (background.earlier ? "main" : undefined)));
  return oneOrOffered((same.length === 1 ? same : marked).map(keeping));
}

function withoutDefaults({ config }: Chart): Edit[] {
  const marked = agentsIn(config.data).filter(({ entry }) => entry.default === true);
  return oneOrOffered([...marked.map(({ path }) => removing([...path, "default"])), removing(["agents", "ownership"])]);
}

function validId({ path }: Fault): Edit[] {
  const id = String(path.at(-1))
    .toLowerCase()
    .replace(/[^a-z\d_]+/g, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 64);
  return id ? [moving(path, [...path.slice(0, -1), id])] : [];
}

function badEntry(chart: Chart, { path, message }: Fault, candidates: Edit[]): Finding {
  const where = at(chart, path);
  const fixes = possible(chart, candidates);
  return {
    case: "agent-entry-invalid",
    category: "agent",
    subject: formatPath(path),
    detail: { en: `${where}: ${message}`, zh: `${where}：OpenClaw 不接受该智能体配置（${message}）` },
    advice: { en: `Correct ${where}.`, zh: `请更正 ${where}。` },
    blocksStart: true,
    fixes: fixes.length > 0 ? fixes : [DOCTOR],
  };
}
