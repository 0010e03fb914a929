import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Words } from "../../journal/causes.ts";
import { SHAPES } from "../../journal/redact-shapes.ts";
import { formatPath, leavesOf, type Place, valueAt } from "../../openclaw/config/path.ts";
import { expandHome } from "../../openclaw/install.ts";
import { asArray, asObject, asString, parseJson } from "../../protocols/json.ts";
import { openclawCommand } from "../commands.ts";
import { SHORTEST_KEY } from "../escalation/config-values.ts";
import type { Finding } from "../finding.ts";
import { agentsIn } from "./agents.ts";
import { at, type Chart, type Edit, offered, oneOrOffered, removing, setting } from "./chart.ts";
import { judgeRef, type Known } from "./model-names.ts";
import { ask } from "./oracle.ts";

const CHAT_MODEL =
  /^agents\.(defaults|entries\.[^.]+|list\.\d+)\.((subagents\.|heartbeat\.|compaction\.)?model|utilityModel)(\.primary|\.fallbacks\.\d+)?$/;
const OTHER_MODEL: Words = { en: "It is another model than the one you named.", zh: "这不是你原先填写的模型。" };
const DROPS_KEY: Words = {
  en: "The key would be out of the config, so copy it first if you need it.",
  zh: "该密钥将从配置中移除；如仍需要，请先复制。",
};
const MOST_OFFERS = 3;

/** The gateway starts with these faults, and then fails every turn. */
export async function modelFindings(chart: Chart): Promise<Finding[]> {
  const { patient, config } = chart;
  const refs = leavesOf(config.data.agents)
    .map(({ path, value }) => ({ path: ["agents", ...path], ref: asString(value).trim() }))
    .filter(({ path, ref }) => CHAT_MODEL.test(path.join(".")) && ref !== "" && !ref.includes("${"));
  const known = knownOf(chart);
  const doubtful = refs.filter(({ ref }) => !known.configured.includes(ref));
  if (doubtful.length > 0) {
    known.builtIn = await ask(patient, "providers", { plugins: config.data.plugins });
    known.discovered = discoveredProviders(chart);
  }
  const isKey = (ref: string): boolean => !known.aliases.includes(ref) && holdsKey(chart, ref);
  return [
    ...doubtful.flatMap(({ path, ref }) =>
      isKey(ref) ? keyAsModel(chart, path, known) : misnamed(chart, path, ref, known),
    ),
    ...missingDefault(chart, known.configured),
  ];
}

function holdsKey({ config }: Chart, ref: string): boolean {
  const name = ref.slice(ref.indexOf("/") + 1);
  const keys = Object.values(asObject(valueAt(config.data, ["models", "providers"]))).map(
    (one) => asObject(one).apiKey,
  );
  return SHAPES.some((shape) => name.search(shape) === 0) || (name.length >= SHORTEST_KEY && keys.includes(name));
}

/** Even as a fallback it is a fault, since it would be sent to a provider as a model's name. */
function keyAsModel(chart: Chart, path: Place, { configured }: Known): Finding {
  const where = at(chart, path);
  const earlier = primaryOf(chart.background.earlier, path);
  const models = [...new Set([...(earlier && !holdsKey(chart, earlier) ? [earlier] : []), ...configured])];
  const fixes = path.includes("fallbacks")
    ? [removing(path)]
    : models.slice(0, MOST_OFFERS).map((name) => setting(path, name, JSON.stringify(name)));
  return {
    case: "config-model-name",
    category: "config",
    subject: formatPath(path),
    detail: {
      en: `${where}: this is an API key, where a model's name belongs.`,
      zh: `${where}：此处应填模型名称，填入的却是 API 密钥。`,
    },
    advice: {
      en: "Move the key to its provider's `apiKey`, and name a model here as provider/model. If a turn has run since, replace the key: it may be in logs, and at another provider.",
      zh: "请把密钥移到对应服务商的 `apiKey`，并按 provider/model 的格式在此填写模型。如果此后进行过对话，请更换该密钥：它可能已写入日志或发给了其他服务商。",
    },
    fixes: offered(fixes, DROPS_KEY),
  };
}

function misnamed(chart: Chart, path: Place, ref: string, known: Known): Finding[] {
  const verdict = judgeRef(ref, known);
  if (!verdict) return [];
  const to = (name: string): Edit => setting(path, name, JSON.stringify(name));
  const isFallback = path.includes("fallbacks");
  const earlier = isFallback ? undefined : primaryOf(chart.background.earlier, path);
  const sure = verdict.meant.length > 1 && earlier && verdict.meant.includes(earlier) ? [earlier] : verdict.meant;
  const others = known.configured
    .toSorted((a, b) => Number(b === earlier) - Number(a === earlier))
    .slice(0, MOST_OFFERS);
  const fixes =
    sure.length > 0 ? oneOrOffered(sure.map(to)) : offered(isFallback ? [removing(path)] : others.map(to), OTHER_MODEL);
  const where = at(chart, path);
  const list = known.configured.slice(0, 10).join(", ");
  return [
    {
      case: "config-model-name",
      category: "config",
      subject: `${formatPath(path)} ${ref}`,
      detail:
        verdict.lacks === "provider"
          ? {
              en: `${where}: "${ref}" names no provider that OpenClaw has.`,
              zh: `${where}：“${ref}”没有对应的服务商。`,
            }
          : {
              en: `${where}: "${ref}" is not among its provider's models.`,
              zh: `${where}：“${ref}”不在其服务商的模型列表中。`,
            },
      advice: {
        en: `Add it under models.providers, or name another as provider/model${list && ` (${list})`}.`,
        zh: `请在 models.providers 中添加它，或按 provider/model 的格式改用其他模型${list && `（${list}）`}。`,
      },
      // A fallback that cannot work is passed over.
      isWarning: !verdict.isCertain || (isFallback && sure.length === 0),
      fixes: verdict.isCertain ? fixes : [],
    },
  ];
}

function missingDefault(chart: Chart, configured: string[]): Finding[] {
  const { data } = chart.config;
  const agents = agentsIn(data);
  const base = ["agents", "defaults", "model"];
  const hasOwn = agents.length > 0 && agents.every(({ path }) => primaryOf(data, [...path, "model"]));
  const isUtilityOnly = valueAt(data, ["agents", "defaults", "utilityModel"]) !== undefined;
  if (primaryOf(data, base) || hasOwn || isUtilityOnly || valueAt(data, ["gateway", "mode"]) === "remote") return [];

  const earlier = primaryOf(chart.background.earlier, base);
  const named = Object.keys(asObject(valueAt(data, ["agents", "defaults", "models"])));
  const wasChosen = earlier && [...configured, ...named].includes(earlier);
  const candidates = wasChosen ? [earlier] : configured;
  if (candidates.length === 0) return [];
  const path = valueAt(data, base) === "" ? base : [...base, "primary"];
  return [
    {
      case: "config-model-missing",
      category: "config",
      subject: "agents.defaults.model",
      detail: {
        en: `${at(chart, base)}: no default model is set, so OpenClaw picks one by itself.`,
        zh: `${at(chart, base)}：未设置默认模型，OpenClaw 会自行挑选一个。`,
      },
      advice: {
        en: `Run \`${openclawCommand(chart.patient.install, "models", "set", ...candidates.slice(0, 1))}\`, or name another.`,
        zh: `请运行 \`${openclawCommand(chart.patient.install, "models", "set", ...candidates.slice(0, 1))}\`，或指定其他模型。`,
      },
      // It takes the first that is configured, so turns are still answered.
      isWarning: candidates.length > 1,
      fixes: oneOrOffered(candidates.slice(0, MOST_OFFERS).map((ref) => setting(path, ref, JSON.stringify(ref)))),
    },
  ];
}

function primaryOf(data: unknown, path: Place): string | undefined {
  const model = valueAt(data, path.at(-1) === "primary" ? path.slice(0, -1) : path);
  return asString(typeof model === "string" ? model : asObject(model).primary).trim() || undefined;
}

function knownOf({ config: { data } }: Chart): Known {
  const providers = Object.entries(asObject(valueAt(data, ["models", "providers"])));
  const sections = [asObject(valueAt(data, ["agents", "defaults"])), ...agentsIn(data).map(({ entry }) => entry)];
  const named = sections.flatMap(({ models }) => Object.entries(asObject(models)));
  return {
    providers: providers.map(([id]) => id),
    configured: providers.flatMap(([id, provider]) =>
      asArray(asObject(provider).models).flatMap((row) =>
        asString(asObject(row).id) ? `${id}/${asObject(row).id}` : [],
      ),
    ),
    named: named.map(([ref]) => ref),
    aliases: named.flatMap(([, entry]) => asString(asObject(entry).alias) || []),
    discovered: [],
  };
}

/** An agent's own models.json can define providers too. */
function discoveredProviders({ patient: { install }, config }: Chart): string[] {
  const agents = agentsIn(config.data);
  return (agents.length > 0 ? agents : [{ id: "main", entry: {} }]).flatMap(({ id, entry }) => {
    const folder =
      expandHome(asString(asObject(entry).agentDir), install.userHome) ?? join(install.stateDir, "agents", id, "agent");
    try {
      return Object.keys(asObject(asObject(parseJson(readFileSync(join(folder, "models.json"), "utf8"))).providers));
    } catch {
      return [];
    }
  });
}
