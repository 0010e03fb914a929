import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { isObject } from "../protocols/json.ts";
import { attempt } from "./attempt.ts";
import type { Install } from "./install.ts";

/** The variables that the gateway would see if it were started from this shell. */
export function gatewayEnvironment(install: Install, configEnv: unknown, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const block = isObject(configEnv) ? { ...configEnv, ...(isObject(configEnv.vars) ? configEnv.vars : {}) } : {};
  const inline = Object.fromEntries(Object.entries(block).filter(([, value]) => typeof value === "string"));
  return Object.assign(inline, ...environmentFiles(install).map(variablesOf), env);
}

/** As OpenClaw reads it: a comment in GBK hides no variable, and a file that is closed to us sets none. */
function variablesOf(file: string): NodeJS.ProcessEnv | undefined {
  return attempt(() => (statSync(file).isFile() ? parseEnv(readFileSync(file, "utf8").trimStart()) : undefined));
}

/** Later ones override earlier ones. They need not exist. */
export function environmentFiles({ userHome, stateDir }: Install): string[] {
  return [join(userHome, ".config/openclaw/gateway.env"), join(stateDir, ".env")];
}
