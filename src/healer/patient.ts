import { statSync } from "node:fs";
import type { HealerConfig } from "../config/schema.ts";
import { attempt } from "../openclaw/attempt.ts";
import { type ConfigDocument, loadDocument } from "../openclaw/config/document.ts";
import { environmentFiles, gatewayEnvironment } from "../openclaw/environment.ts";
import type { Install } from "../openclaw/install.ts";
import { findPackage, type OpenClawPackage } from "../openclaw/package.ts";

/** Which install to look after, and how. */
export interface Ward {
  home: string;
  install: Install;
  settings: HealerConfig;
  env: NodeJS.ProcessEnv;
  /** No probe may wait for a busy gateway, whose silence is then only a warning. */
  isHurried?: boolean;
}

/** The install as it is at one moment. It is read afresh after every repair. */
export interface Patient extends Ward {
  /** Absent if it is missing, unreadable or no JSON5. It may hold anything, so read it with `valueAt`. */
  config?: ConfigDocument;
  /** With the variables of OpenClaw's own `.env` and config. */
  gatewayEnv: NodeJS.ProcessEnv;
  /** Absent if it cannot be found. */
  openclaw?: OpenClawPackage;
}

export function examine<Given extends Omit<Ward, "settings">>(ward: Given): Given & Omit<Patient, "settings"> {
  const { home, install, env } = ward;
  // The probes say why either cannot be read.
  const config = attempt(() => loadDocument(install.configFile));
  const gatewayEnv = gatewayEnvironment(install, config?.data.env, env);
  return { ...ward, config, gatewayEnv, openclaw: findPackage(home, env) };
}

/** When the config, or a file of its variables, was last saved. */
export function lastEditOf({ config, install }: Patient): number {
  const files = [...(config?.texts.keys() ?? []), ...environmentFiles(install)];
  return Math.max(...files.map((file) => attempt(() => statSync(file).mtimeMs) ?? 0));
}
