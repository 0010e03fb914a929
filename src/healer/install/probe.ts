import { existsSync } from "node:fs";
import type { Words } from "../../journal/causes.ts";
import { valueAt } from "../../openclaw/config/path.ts";
import { commandsIn, type Location, locatePackage, type OpenClawPackage, pathFolders } from "../../openclaw/package.ts";
import { asString } from "../../protocols/json.ts";
import type { Finding, Probe } from "../finding.ts";
import { findGateway } from "../gateway/find.ts";
import { isUpdating } from "../gateway/updating.ts";
import type { Patient } from "../patient.ts";
import { isGatewayRunning } from "../storage/running.ts";
import { listOf } from "../storage/wording.ts";
import { type BrokenFile, brokenFiles, isVital, missingDependencies } from "./files.ts";
import { nodeFindings } from "./node.ts";
import { reinstallAdvice } from "./reinstall.ts";
import { serviceFindings, serviceNode } from "./service.ts";
import { isBeingInstalled } from "./updating.ts";

type Fault = Pick<Finding, "case" | "detail" | "isWarning" | "blocksStart">;

const STATES: Record<BrokenFile["is"], Words> = {
  missing: { en: "missing", zh: "缺失" },
  empty: { en: "empty", zh: "为空" },
  unreadable: { en: "unreadable", zh: "不可读" },
  garbled: { en: "garbled", zh: "内容损坏" },
};

export const probeInstall: Probe = async (patient) => {
  const { openclaw, home, env } = patient;
  const location = locatePackage(home, env);
  const fault = openclaw ? await damage(patient, openclaw) : await absence(patient, location);
  const findings: Finding[] = [];
  if (fault) {
    const lastUsed = asString(valueAt(patient.config?.data, ["meta", "lastTouchedVersion"]));
    const advice = reinstallAdvice(patient, location, location?.version ?? lastUsed);
    findings.push({ ...fault, category: "install", subject: location?.root ?? "openclaw", advice, fixes: [] });
  }
  if (openclaw)
    findings.push(...serviceFindings(patient), ...(await nodeFindings(patient, openclaw, serviceNode(patient))));
  if (findings.length === 0 || isBeingInstalled(location?.root) || (await isUpdating(patient))) return [];
  // An update may have ended while the files were looked at.
  return locatePackage(home, env)?.version === (openclaw ?? location)?.version ? findings : [];
};

async function damage(patient: Patient, { root, version }: OpenClawPackage): Promise<Fault | undefined> {
  const files = await brokenFiles(root);
  if (files.length > 0) {
    const list = (language: keyof Words): string =>
      listOf(files.map(({ path, is }) => `${path} (${STATES[is][language]})`))[language];
    const detail = {
      en: `OpenClaw ${version} in ${root} has broken files: ${list("en")}`,
      zh: `${root} 中的 OpenClaw ${version} 有文件损坏：${list("zh")}`,
    };
    return { case: "install-damaged", detail, blocksStart: files.some(isVital) };
  }
  const names = missingDependencies(root);
  if (names.length === 0) return undefined;
  const detail = {
    en: `OpenClaw ${version} in ${root} lacks packages that it depends on: ${listOf(names).en}`,
    zh: `${root} 中的 OpenClaw ${version} 缺少依赖包：${listOf(names).zh}`,
  };
  // Slim images leave out what they do not use.
  return { case: "install-damaged", detail, isWarning: await isGatewayRunning(patient) };
}

async function absence(patient: Patient, location: Location | undefined): Promise<Fault | undefined> {
  const hasCommand = commandsIn(pathFolders(patient.env)).some(existsSync);
  const isCommandsOwn = location?.command !== undefined && existsSync(location.command);
  // A launcher that cannot be read may run a sound package, and a gateway in a container or elsewhere needs none here.
  if (hasCommand && !isCommandsOwn) return undefined;
  if (!location) {
    if ((await findGateway(patient)).state === "remote" || (await isGatewayRunning(patient))) return undefined;
    const detail = {
      en: "There is no `openclaw` on the PATH, or in any usual place.",
      zh: "在 PATH 和常见的安装位置中都找不到 `openclaw`。",
    };
    return { case: "install-missing", detail };
  }
  const { root } = location;
  return existsSync(root)
    ? {
        case: "install-damaged",
        detail: {
          en: `The package.json in ${root} is missing or unreadable.`,
          zh: `${root} 中的 package.json 缺失或无法读取。`,
        },
      }
    : {
        case: "install-missing",
        detail: { en: `OpenClaw is gone from ${root}.`, zh: `${root} 中的 OpenClaw 已不存在。` },
      };
}
