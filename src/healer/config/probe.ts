import { formatPath, isWithin, valueAt } from "../../openclaw/config/path.ts";
import type { Finding, Probe } from "../finding.ts";
import type { Patient } from "../patient.ts";
import { wideningOf } from "./access.ts";
import { addressFindings } from "./addresses.ts";
import { sharedFolders } from "./agents.ts";
import { at, backgroundOf, type Chart, isReadOnly, oneOrOffered, possible, setting } from "./chart.ts";
import { configFiles } from "./files.ts";
import { modelFindings } from "./models.ts";
import { type PlacedIssue, remarksOn, schemaOf } from "./oracle.ts";
import { bestRestore, isBlank } from "./restore.ts";
import { stampOfFiles } from "./rewrite.ts";
import { setAsideConfig } from "./set-aside.ts";
import { isGood } from "./snapshots.ts";
import { backslashFindings, pluginPathFindings, variableFindings } from "./surroundings.ts";

const MODE = ["gateway", "mode"];

/** The code for a broken config is loaded only when there is one. */
export const probeConfig: Probe = async (patient) => {
  const findings = await findingsOf(patient);
  return isReadOnly(patient) ? findings.map(withoutFixes) : findings;
};

async function findingsOf(patient: Patient): Promise<Finding[]> {
  const { config } = patient;
  if (!config) return (await import("./file-faults.ts")).fileFaults(patient);
  if (isBlank(config.data) && (await bestRestore(patient))) {
    return [await (await import("./file-faults.ts")).ruined(patient, { file: config.root }, "empty")];
  }

  const remarks = await remarksOn(patient, config.data);
  const issues = remarks?.filter(({ isWarning }) => !isWarning);
  const schema = issues?.length ? await schemaOf(patient, config.data) : undefined;
  const chart: Chart = { patient, config, schema, background: backgroundOf(patient, schema) };
  const refused = issues?.length ? await (await import("./schema-faults.ts")).schemaFindings(chart, issues) : [];
  // What seems missing may be there, under a misspelt key or in the wrong type.
  const isUnsettled = (section: string): boolean =>
    refused.some(({ isWarning }) => !isWarning) &&
    (issues ?? []).some(({ path }) => path.length === 0 || isWithin(path, [section]));
  return [
    ...refused,
    ...(await setAsideFindings(chart)),
    ...sharedFolders(chart),
    ...(isUnsettled("gateway") ? [] : modeFindings(chart)),
    ...(isUnsettled("agents") || isUnsettled("models") ? [] : await modelFindings(chart)),
    ...addressFindings(chart),
    ...(await pluginPathFindings(chart)),
    ...(await variableFindings(chart)),
    ...backslashFindings(chart),
    ...(issues?.length ? [] : warningFindings(chart, remarks ?? [])),
    ...(issues ? [] : [unchecked(config.root)]),
  ];
}

/** Without it the gateway would put back its own older backup, and lose every edit since. */
function modeFindings(chart: Chart): Finding[] {
  const { data } = chart.config;
  if (valueAt(data, MODE) !== undefined) return [];
  const earlier = valueAt(chart.background.earlier, MODE);
  const mayBeClient = valueAt(data, ["gateway", "remote", "url"]) !== undefined;
  const modes = !mayBeClient
    ? ["local"]
    : earlier === "local" || earlier === "remote"
      ? [earlier]
      : ["remote", "local"];
  return [
    {
      case: "config-gateway-mode",
      category: "config",
      subject: "gateway.mode",
      detail: {
        en: `${at(chart, MODE)}: the gateway does not start without it.`,
        zh: `${at(chart, MODE)}：缺少此项，网关无法启动。`,
      },
      advice: {
        en: 'Set it to "local", to run the gateway on this machine.',
        zh: '若要在本机运行网关，请将其设为 "local"。',
      },
      blocksStart: true,
      fixes: possible(chart, oneOrOffered(modes.map((mode) => setting(MODE, mode, `"${mode}"`)))),
    },
  ];
}

async function setAsideFindings({ patient, config, background }: Chart): Promise<Finding[]> {
  const { file, completed } = setAsideConfig(patient) ?? {};
  if (!file) return [];
  const mayReturn =
    completed &&
    !wideningOf(config.data, completed.config.data, background) &&
    (await isGood(patient, completed.config));
  const summary = { en: "Bring your config back, with gateway.mode", zh: "恢复你的配置，并补上 gateway.mode" };
  const over = stampOfFiles(configFiles(config.root));
  return [
    {
      case: "config-set-aside",
      category: "config",
      subject: file,
      detail: {
        en: `OpenClaw has put its older backup in place of your config, which is now ${file}.`,
        zh: `OpenClaw 已用较旧的备份替换了你的配置，原配置现为 ${file}。`,
      },
      isWarning: !mayReturn,
      fixes: mayReturn ? [{ summary, actions: [{ do: "config.restore", snapshot: completed.id, over }] }] : [],
    },
  ];
}

/** A plugin's path that is gone has a finding of its own. */
function warningFindings(chart: Chart, warnings: PlacedIssue[]): Finding[] {
  return warnings
    .filter(({ message }) => !/plugin load path is unavailable|plugin path not found/i.test(message))
    .map(({ path, message }) => ({
      case: "config-warning",
      category: "config",
      subject: formatPath(path),
      detail: { en: `${at(chart, path)}: ${message}`, zh: `${at(chart, path)}：${message}` },
      isWarning: true,
      fixes: [],
    }));
}

function unchecked(file: string): Finding {
  return {
    case: "config-unchecked",
    category: "config",
    subject: file,
    detail: {
      en: `${file} parses, but OpenClaw could not be run to validate it.`,
      zh: `${file} 可以解析，但无法运行 OpenClaw 来校验它。`,
    },
    advice: { en: "Run `openclaw config validate`.", zh: "请运行 `openclaw config validate`。" },
    isWarning: true,
    fixes: [],
  };
}

function withoutFixes(finding: Finding): Finding {
  const summary = finding.fixes[0]?.summary;
  if (!summary) return finding;
  const advice = {
    en: `The config is marked read-only (OPENCLAW_CONFIG_READONLY or OPENCLAW_NIX_MODE), so change it at its source: ${summary.en}.`,
    zh: `配置已标记为只读（OPENCLAW_CONFIG_READONLY 或 OPENCLAW_NIX_MODE），请在其来源处修改：${summary.zh}。`,
  };
  return { ...finding, advice, fixes: [] };
}
