import { readdirSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import { valueAt } from "../../openclaw/config/path.ts";
import { asArray, asObject, asString } from "../../protocols/json.ts";
import { Refusal } from "../../system/refusal.ts";
import { readTail } from "../../system/tail.ts";
import type { Patient } from "../patient.ts";

export interface Agent {
  id: string;
  folder: string;
  /** Its folder is still there, but the config no longer names it. */
  isLeftOver: boolean;
}

export interface Database {
  file: string;
  /** The first two are OpenClaw's own words. `quarantine` only holds the results of its integrity checks. */
  role: "global" | "agent" | "quarantine";
  agent?: Agent;
}

export const SIDE_FILES = ["-wal", "-shm", "-journal"];

export function agentsOf(patient: Patient): Agent[] {
  const root = join(patient.install.stateDir, "agents");
  const configured = configuredAgents(patient).map(({ id, agentDir }) => ({
    id,
    folder: configuredPath(patient, agentDir) ?? join(root, id, "agent"),
    isLeftOver: false,
  }));
  const others = namesIn(root).map((id) => ({
    id,
    folder: join(root, id, "agent"),
    isLeftOver: patient.config !== undefined && (id !== "main" || configured.some((agent) => agent.id === id)),
  }));
  return uniqueBy([...configured, ...others], ({ folder }) => folder);
}

/** They need not exist. */
export function databasesOf(patient: Patient): Database[] {
  const state = join(patient.install.stateDir, "state");
  return [
    { file: join(state, "openclaw.sqlite"), role: "global" },
    { file: join(state, "openclaw-quarantine.sqlite"), role: "quarantine" },
    ...agentsOf(patient).map(
      (agent): Database => ({ file: join(agent.folder, "openclaw-agent.sqlite"), role: "agent", agent }),
    ),
  ];
}

export function databaseAt(patient: Patient, file: string): Database {
  const database = databasesOf(patient).find((one) => one.file === file);
  if (!database) throw new Refusal(`${file} is not one of this install's databases.`, `${file} 不是此安装的数据库。`);
  return database;
}

export function workspacesOf(patient: Patient): string[] {
  const { install, gatewayEnv, config } = patient;
  const shared = configuredPath(patient, valueAt(config?.data, ["agents", "defaults", "workspace"]));
  const first =
    shared ?? configuredPath(patient, gatewayEnv.OPENCLAW_WORKSPACE_DIR) ?? join(install.stateDir, "workspace");
  const own = configuredAgents(patient).map(
    ({ id, workspace }) =>
      configuredPath(patient, workspace) ?? (shared ? join(shared, id) : join(install.stateDir, `workspace-${id}`)),
  );
  return [...new Set([first, ...own])];
}

export function credentialsOf(patient: Patient): string {
  return (
    configuredPath(patient, patient.gatewayEnv.OPENCLAW_OAUTH_DIR) ?? join(patient.install.stateDir, "credentials")
  );
}

/** A config that does not load is searched as text, since an include that is closed to us may be the reason. */
export function configFilesOf({ config, install }: Patient): string[] {
  if (config) return [...config.texts.keys()];
  const files = new Set([install.configFile]);
  for (const file of files) {
    const text = readTail(file, Infinity).replace(/^\s*\/\/.*/gm, "");
    for (const [, names = ""] of text.matchAll(/\$include["']?\s*:\s*(\[[^\]]*\]|"[^"]*"|'[^']*')/g)) {
      for (const [, name = ""] of names.matchAll(/["']([^"']+)["']/g)) files.add(resolve(dirname(file), name));
    }
  }
  return [...files];
}

/** Nothing for a relative path, which depends on where the gateway is started. */
export function configuredPath({ install, gatewayEnv }: Patient, value: unknown): string | undefined {
  const path = asString(value)
    .trim()
    .replace(/\$\{([A-Z_][A-Z\d_]*)\}/g, (written, name: string) => gatewayEnv[name] || written)
    .replace(/^~(?=$|[\\/])/, () => install.userHome);
  return isAbsolute(path) && !/\$\{|\0/.test(path) ? resolve(path) : undefined;
}

function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder)) ?? [];
}

export function pathsIn(folder: string): string[] {
  return namesIn(folder).map((name) => join(folder, name));
}

export function realPath(path: string): string {
  return attempt(() => realpathSync(path)) ?? path;
}

/** The first of each key stays. */
export function uniqueBy<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...Map.groupBy(items, keyOf).values()].flatMap((group) => group.slice(0, 1));
}

function configuredAgents({ config }: Patient): { id: string; agentDir: unknown; workspace: unknown }[] {
  const { entries, list } = asObject(config?.data.agents);
  const keyed = Object.entries(asObject(entries)).map(([id, entry]) => ({ ...asObject(entry), id }));
  return [...keyed, ...asArray(list)].map(asObject).map(({ id, agentDir, workspace }) => {
    const folderName = asString(id)
      .trim()
      .toLowerCase()
      .replace(/[^a-z\d_-]+/g, "-")
      .replace(/^-+/, "");
    return { id: folderName || "main", agentDir, workspace };
  });
}
