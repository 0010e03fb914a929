import { statSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import { readOptionalFile } from "../../config/text-file.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { formatPath, leavesOf, type Place, valueAt } from "../../openclaw/config/path.ts";
import { hasVariable, variablesIn, withVariables } from "../../openclaw/config/variables.ts";
import { mistypedInFiles } from "../../openclaw/environment.ts";
import { expandHome } from "../../openclaw/install.ts";
import { asArray, asString } from "../../protocols/json.ts";
import type { Finding } from "../finding.ts";
import { looksProtective } from "./access.ts";
import { at, type Chart, offered, removing, tried } from "./chart.ts";
import { sourceOf } from "./edits.ts";
import { issuesOf } from "./oracle.ts";

// Settings that are valid, and name something outside the config that is not there.

const LOAD_PATHS = ["plugins", "load", "paths"];
const MAY_GUARD = {
  en: "By its name it restricts something, and it would stay unloaded when it is back.",
  zh: "从名称看它用于限制访问；注释掉后，即使文件恢复也不会再被加载。",
};

export async function pluginPathFindings(chart: Chart): Promise<Finding[]> {
  const { patient, config } = chart;
  const findings: Finding[] = [];
  for (const [index, written] of asArray(valueAt(config.data, LOAD_PATHS)).entries()) {
    const name = asString(withVariables(written, patient.gatewayEnv)).trim();
    // A relative path depends on where the gateway is started.
    const folder =
      (isAbsolute(name) || name.startsWith("~")) && !hasVariable(name) && expandHome(name, patient.install.userHome);
    if (!folder || !isGone(folder)) continue;
    const path = [...LOAD_PATHS, index];
    const fix = removing(path);
    // While a path is gone, OpenClaw forgives the settings that may be that plugin's.
    const after = tried(chart, fix);
    const isRelied = (await issuesOf(patient, after?.data ?? config.data))?.some(({ message }) =>
      /unknown (channel|heartbeat|web)|plugin not found/.test(message),
    );
    const isOurs = /clawmend[\\/]plugin[\\/]?$/.test(folder);
    const isGuard = looksProtective([basename(folder)], null);
    findings.push({
      case: "plugin-path-gone",
      category: "config",
      subject: folder,
      detail: {
        en: `${at(chart, path)}: ${folder} is gone, so that plugin is not loaded.`,
        zh: `${at(chart, path)}：${folder} 不存在，该插件未被加载。`,
      },
      advice: isOurs
        ? { en: "Run `clawmend setup` again.", zh: "请重新运行 `clawmend setup`。" }
        : {
            en: "Put the plugin back, or take out this path and the settings that need it.",
            zh: "请放回该插件，或删除此路径及依赖它的设置。",
          },
      fixes: after && !isRelied && !isOurs ? (isGuard ? offered([fix], MAY_GUARD) : [fix]) : [],
    });
  }
  return findings;
}

export async function variableFindings(chart: Chart): Promise<Finding[]> {
  const { patient, config } = chart;
  const uses = leavesOf(config.data).flatMap(({ path, value }) => variablesIn(value).map((name) => ({ name, path })));
  const unset = uses.filter(({ name, path }) => !patient.gatewayEnv[name] && !isSwitchedOff(config.data, path));
  if (unset.length === 0) return [];
  const [{ findService }, { findGateway }, { movedKeyFixes }] = await Promise.all([
    import("../../openclaw/service/find.ts"),
    import("../gateway/find.ts"),
    import("./moved-key.ts"),
  ]);
  const service = findService(patient.install, patient.env);
  const fromShell =
    valueAt(config.data, ["env", "shellEnv", "enabled"]) === true || patient.gatewayEnv.OPENCLAW_LOAD_SHELL_ENV === "1";
  const mayHaveMore = service !== undefined || fromShell || (await findGateway(patient)).state !== "not_running";
  const file = join(patient.install.stateDir, ".env");
  const isUnread = attempt(() => readOptionalFile(file)) === undefined;

  return [...Map.groupBy(unset, ({ name }) => name)]
    .filter(([name]) => !service?.environment[name])
    .map(([name, places]) => {
      const vital = places.find(({ path }) => isVital(config.data, path));
      const isWarning = mayHaveMore || !vital;
      const where = at(chart, (vital ?? (places[0] as { path: Place })).path);
      return {
        case: "config-variable-missing",
        category: "config",
        subject: name,
        detail: {
          en: `${where}: the variable ${name} is not set here.`,
          zh: `${where}：环境变量 ${name} 在此处未设置。`,
        },
        advice: isUnread
          ? {
              en: `${file} cannot be read as UTF-8 text. Save it as UTF-8, with a line ${name}=..., and restart the gateway.`,
              zh: `${file} 无法按 UTF-8 文本读取。请将其另存为 UTF-8，确保其中有一行 ${name}=...，然后重启网关。`,
            }
          : (mistypedInFiles(patient.install, name) ?? {
              en: `Add the line ${name}=... to ${file}, and restart the gateway.`,
              zh: `请在 ${file} 中添加一行 ${name}=...，然后重启网关。`,
            }),
        isWarning,
        fixes: isWarning ? [] : movedKeyFixes(patient, name),
      };
    });
}

/** JSON5 reads "C:\Users\me" as "C:Usersme". OpenClaw may have kept files under that name, so it is not repaired. */
export function backslashFindings(chart: Chart): Finding[] {
  return leavesOf(chart.config.data)
    .filter(({ value }) => /^[a-z]:[^\\/\s]/i.test(asString(value)))
    .filter(({ path }) => /^["'][a-z]:\\[^\\]/i.test(sourceOf(chart.config, path) ?? ""))
    .map(({ path }) => ({
      case: "config-bad-value",
      category: "config",
      subject: formatPath(path),
      detail: {
        en: `${at(chart, path)}: single backslashes are lost when this path is read.`,
        zh: `${at(chart, path)}：读取时，此路径中的单个反斜杠会丢失。`,
      },
      advice: { en: "Write each backslash twice, or use forward slashes.", zh: "请把每个反斜杠写两次，或改用正斜杠。" },
      isWarning: true,
      fixes: [],
    }));
}

/** The gateway's own login, or the provider of the default model. */
function isVital(data: unknown, path: Place): boolean {
  const model = valueAt(data, ["agents", "defaults", "model"]);
  const [provider] = asString(valueAt(model, ["primary"]) ?? model).split("/");
  return [`gateway.auth.`, `models.providers.${provider}.`].some((start) => path.join(".").startsWith(start));
}

function isSwitchedOff(data: unknown, path: Place): boolean {
  return path.some((_, length) => valueAt(data, [...path.slice(0, length), "enabled"]) === false);
}

/** Not merely out of our reach. */
function isGone(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}
