import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { readText } from "./config/document.ts";
import { isRecord } from "./config/path.ts";
import type { Install } from "./install.ts";

/** The variables that the gateway would see if it were started from this shell. */
export function gatewayEnvironment(install: Install, configEnv: unknown, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const block = isRecord(configEnv) ? { ...configEnv, ...(isRecord(configEnv.vars) ? configEnv.vars : {}) } : {};
  const inline = Object.fromEntries(Object.entries(block).filter(([, value]) => typeof value === "string"));
  const files = [join(install.userHome, ".config/openclaw/gateway.env"), join(install.stateDir, ".env")];
  const fromFiles = files.filter(existsSync).map((file) => parseEnv(readText(file).trimStart()));
  return Object.assign(inline, ...fromFiles, env);
}
