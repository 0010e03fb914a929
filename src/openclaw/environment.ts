import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { isObject } from "../protocols/json.ts";
import { readText } from "./config/document.ts";
import type { Install } from "./install.ts";

/** The variables that the gateway would see if it were started from this shell. */
export function gatewayEnvironment(install: Install, configEnv: unknown, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const block = isObject(configEnv) ? { ...configEnv, ...(isObject(configEnv.vars) ? configEnv.vars : {}) } : {};
  const inline = Object.fromEntries(Object.entries(block).filter(([, value]) => typeof value === "string"));
  const fromFiles = environmentFiles(install)
    .filter(existsSync)
    .map((file) => parseEnv(readText(file).trimStart()));
  return Object.assign(inline, ...fromFiles, env);
}

/** Later ones override earlier ones. They need not exist. */
export function environmentFiles({ userHome, stateDir }: Install): string[] {
  return [join(userHome, ".config/openclaw/gateway.env"), join(stateDir, ".env")];
}
