import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { commandsIn, type OpenClawPackage, pathFolders } from "../../openclaw/package.ts";
import { commandLine } from "../../system/command-line.ts";
import { runTool } from "../../system/run-program.ts";
import { openclawCommand } from "../commands.ts";
import type { Finding } from "../finding.ts";
import type { Patient } from "../patient.ts";
import { realPath } from "../storage/layout.ts";
import { isGatewayRunning } from "../storage/running.ts";

/** What the package's `node-version.mjs` and `node-runtime-recovery.mjs` export. */
interface NodeRules {
  isSupportedOpenClawNodeVersion?(version: string): boolean;
  SUPPORTED_NODE_VERSION_RANGE?: string;
  findUsableNodeRuntime?(options: { env: NodeJS.ProcessEnv; allowInstall: false }): Promise<object | null>;
}

const NODE_NAME = process.platform === "win32" ? "node.exe" : "node";

/** `ofService` is the Node that the gateway's service names. */
export async function nodeFindings(
  patient: Patient,
  openclaw: OpenClawPackage,
  ofService?: string,
): Promise<Finding[]> {
  const { install, env } = patient;
  // Any other PATH, such as that of our own service, says nothing of the Node that runs OpenClaw.
  const isUsersPath = commandsIn(pathFolders(env)).some(existsSync);
  const onPath = pathFolders(env)
    .map((folder) => join(folder, NODE_NAME))
    .filter(existsSync);
  const node = ofService ?? openclaw.node ?? (isUsersPath ? onPath[0] : undefined);
  if (!node || basename(node).startsWith("bun")) return [];
  const rules = await load(openclaw, "node-version.mjs");
  const isSupported = (version?: string): boolean =>
    !version || rules.isSupportedOpenClawNodeVersion?.(version) !== false;
  const version = await versionOf(node);
  if (isSupported(version)) return [];

  // OpenClaw looks for a better Node and starts itself again with it. Its search passes over the one that runs us.
  const { findUsableNodeRuntime } = await load(openclaw, "node-runtime-recovery.mjs");
  const isOursFit = isSupported(process.version);
  const findsOurs = isOursFit && onPath.some((other) => realPath(other) === realPath(process.execPath));
  const recovers =
    findUsableNodeRuntime &&
    (findsOurs || (await findUsableNodeRuntime({ env, allowInstall: false }).catch(() => null)));
  const range = rules.SUPPORTED_NODE_VERSION_RANGE ?? "";
  const ours = commandLine([dirname(process.execPath)]);
  const remedy =
    isOursFit && (ofService || !openclaw.node)
      ? {
          en: `Put ${ours} first on the PATH: its Node ${process.version} will do.`,
          zh: `请把 ${ours} 放到 PATH 的最前面，其中的 Node ${process.version} 符合要求。`,
        }
      : { en: `Install a Node in that range as ${node}.`, zh: `请在 ${node} 处安装符合上述版本要求的 Node。` };
  const renew = openclawCommand(install, "gateway", "install", "--force");
  const finding: Finding = {
    case: "node-unsupported",
    category: "install",
    subject: node,
    detail: {
      en: `${node} is Node ${version}, and OpenClaw ${openclaw.version} needs ${range}.`,
      zh: `${node} 是 Node ${version}，而 OpenClaw ${openclaw.version} 需要 ${range}。`,
    },
    advice: ofService ? { en: `${remedy.en} Then run: ${renew}`, zh: `${remedy.zh}然后运行：${renew}` } : remedy,
    isWarning: !!recovers || (await isGatewayRunning(patient)),
    fixes: [],
  };
  return [finding];
}

/** The query keeps a long-running process from using the rules of a version that has been replaced. */
function load({ root, version }: OpenClawPackage, name: string): Promise<NodeRules> {
  return import(`${pathToFileURL(join(root, name))}?${encodeURIComponent(version)}`).catch(() => ({}));
}

async function versionOf(node: string): Promise<string | undefined> {
  if (realPath(node) === realPath(process.execPath)) return process.version;
  const { stdout } = await runTool(node, ["--version"], 2000);
  return /^v\d+\.\d+\.\d+\S*/.exec(stdout)?.[0];
}
