import type { Words } from "../../journal/causes.ts";
import { formatPath, valueAt } from "../../openclaw/config/path.ts";
import { choicesOf, shapesAt, typesOf } from "../../openclaw/schema/shapes.ts";
import type { Finding } from "../finding.ts";
import { agentFindings, isAboutRoster } from "./agents.ts";
import { at, type Chart, DOCTOR, isReadOnly, plainFixes, possible } from "./chart.ts";
import { type Fault, faultsOf } from "./faults.ts";
import { stampOf } from "./files.ts";
import { ask, issuesOf, type PlacedIssue } from "./oracle.ts";
import { remediesFor } from "./remedies.ts";
import { isRetired, migrationOf } from "./retired.ts";

const CASES: Record<Fault["is"], string> = {
  "unknown-key": "config-unknown-key",
  "wrong-type": "config-wrong-type",
  "bad-value": "config-bad-value",
  missing: "config-bad-value",
  rule: "config-bad-value",
};

/** A finding for each setting that OpenClaw's validator refuses. */
export async function schemaFindings(chart: Chart, issues: PlacedIssue[]): Promise<Finding[]> {
  const { patient, config } = chart;
  const migrated = (await ask(patient, "migrated", config.data)) ?? config.data;
  // A list of agents that OpenClaw cannot read as it stands hides the faults within it.
  const isListRefused = issues.some(({ path, message }) => path[0] === "agents" && /"list"|ownership/.test(message));
  const isList = isListRefused && Array.isArray(valueAt(config.data, ["agents", "list"]));
  const hidden = isList ? ((await issuesOf(patient, migrated, config.data)) ?? []) : [];
  const shown = issues.filter(({ message }) => !(isList && /at least one configured agent/.test(message)));

  const findings: Finding[] = [];
  for (const fault of faultsOf(chart, [...shown, ...hidden])) {
    if (isRetired(chart, migrated, fault.path)) findings.push(await retired(chart, fault, migrated));
    else if (isAboutRoster(fault)) findings.push(...agentFindings(chart, fault));
    else findings.push(refused(chart, fault));
  }
  return findings;
}

function refused(chart: Chart, fault: Fault): Finding {
  const fixes = remediesFor(chart, fault);
  const { detail, advice } = explain(chart, fault);
  const isSettled = fixes.some(({ needsOwner }) => !needsOwner);
  return {
    ...named(chart, fault),
    detail,
    advice: isSettled ? undefined : advice,
    blocksStart: true,
    fixes: fixes.length > 0 ? fixes : [DOCTOR],
  };
}

async function retired(chart: Chart, fault: Fault, migrated: Record<string, unknown>): Promise<Finding> {
  const readings = plainFixes(chart, fault.path);
  const fixes = readings.length > 0 ? readings : possible(chart, await migrationOf(chart, migrated, fault.path));
  // The migration also drops a bad value of a current setting, which is better corrected.
  const isCurrent = shapesAt(chart.schema ?? {}, fault.path).length > 0;
  if (isCurrent && fixes[0]?.actions.every((action) => action.do === "config.remove")) {
    const plain = refused(chart, fault);
    if (plain.fixes.some(({ needsOwner }) => !needsOwner)) return plain;
  }
  const where = at(chart, fault.path);
  const detail = {
    en: `${where}: this version of OpenClaw writes this differently.`,
    zh: `${where}：此版本的 OpenClaw 已不再使用这种写法。`,
  };
  const blocksStart = chart.config.texts.size > 1 || isReadOnly(chart.patient);
  const finding = { ...named(chart, fault), detail, blocksStart, fixes };
  if (fixes.length > 0) return finding;
  if (blocksStart) return { ...finding, fixes: [DOCTOR] };
  // Some are no more than a bad value, which the migration would drop or open up.
  const own =
    fault.is === "unknown-key" || fault.is === "missing"
      ? []
      : remediesFor(chart, fault).filter(({ needsOwner }) => !needsOwner);
  if (own.length > 0 && fault.path[0] === "channels") return { ...finding, fixes: own };
  const advice = {
    en: "The gateway will rewrite it at its next start, and drop the file's comments. They stay in openclaw.json.bak.",
    zh: "网关下次启动时会自行改写，并删除文件中的注释；注释仍保留在 openclaw.json.bak 中。",
  };
  return { ...finding, advice, isWarning: true };
}

function named({ config }: Chart, { path, is }: Fault): Pick<Finding, "case" | "category" | "subject"> {
  // When an element goes, the next one takes its position.
  const element = path.slice(0, path.findLastIndex((step) => typeof step === "number") + 1);
  const mark =
    element.length === path.length && path.length > 0
      ? `#${stampOf(JSON.stringify(valueAt(config.data, element) ?? null)).slice(0, 3)}`
      : "";
  const subject = formatPath(path) + mark;
  if (path[0] === "channels") return { case: "channel-invalid", category: "config", subject };
  const isAgent = path[0] === "agents" && (path[1] === "entries" || path[1] === "list");
  return isAgent
    ? { case: "agent-entry-invalid", category: "agent", subject }
    : { case: CASES[is], category: "config", subject };
}

function explain(chart: Chart, { path, is, message }: Fault): { detail: Words; advice: Words } {
  const where = at(chart, path);
  const shapes = chart.schema ? shapesAt(chart.schema, path) : [];
  const choices = choicesOf(shapes).map((choice) => JSON.stringify(choice));
  const types = typesOf(shapes);
  const correct = { en: `Correct ${where}.`, zh: `请更正 ${where}。` };
  if (is === "unknown-key") {
    return {
      detail: { en: `${where}: OpenClaw has no such setting.`, zh: `${where}：OpenClaw 没有这个设置。` },
      advice: {
        en: `Correct or delete ${where}. \`openclaw config schema\` lists the settings.`,
        zh: `请更正或删除 ${where}。\`openclaw config schema\` 可列出所有设置。`,
      },
    };
  }
  if (is === "missing") {
    return {
      detail: { en: `${where}: this is required (${message}).`, zh: `${where}：缺少此必填项（${message}）。` },
      advice: { en: `Add ${where}.`, zh: `请补上 ${where}。` },
    };
  }
  if (is === "wrong-type" && choices.length === 0) {
    return {
      detail: {
        en: `${where}: this must be of type ${types.join(" or ")}.`,
        zh: `${where}：类型必须是 ${types.join(" 或 ")}。`,
      },
      advice: correct,
    };
  }
  if (is !== "rule" && choices.length > 0) {
    const wanted = choices.join(", ");
    return {
      detail: { en: `${where}: this must be one of: ${wanted}.`, zh: `${where}：必须是以下之一：${wanted}。` },
      advice: correct,
    };
  }
  return { detail: { en: `${where}: ${message}`, zh: `${where}：OpenClaw 不接受该值（${message}）` }, advice: correct };
}
