import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { mistypedVariable, parseVariables } from "../config/variables-file.ts";
import type { Words } from "../journal/causes.ts";
import { isObject } from "../protocols/json.ts";
import { attempt } from "./attempt.ts";
import type { Install } from "./install.ts";

/** The variables that the gateway would see if it were started from this shell. */
export function gatewayEnvironment(install: Install, configEnv: unknown, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const block = isObject(configEnv) ? { ...configEnv, ...(isObject(configEnv.vars) ? configEnv.vars : {}) } : {};
  const inline = Object.fromEntries(Object.entries(block).filter(([, value]) => typeof value === "string"));
  const fromFiles = environmentFiles(install).map((file) => readAsOpenClaw(textOf(file)));
  return Object.assign(passable(inline), ...fromFiles, env);
}

/** The line of one of these files that fails to set the variable, and why. */
export function mistypedInFiles(install: Install, name: string): Words | undefined {
  return environmentFiles(install)
    .map((file) => mistypedVariable(textOf(file), file, name))
    .findLast(Boolean);
}

/** As OpenClaw reads it: a comment in GBK hides no variable, and a file that is closed to us sets none. */
function textOf(file: string): string {
  return attempt(() => (statSync(file).isFile() ? readFileSync(file, "utf8") : "")) ?? "";
}

/** OpenClaw's parser takes `NAME: value` too. Within a quoted value of many lines, that is only text. */
export function readAsOpenClaw(text: string): NodeJS.ProcessEnv {
  return passable({ ...parseVariables(text.replace(/^([ \t]*[\w.-]+):[ \t]/gm, "$1=")), ...parseVariables(text) });
}

/** No program starts with a NUL in its environment. OpenClaw skips a line in UTF-16, and a value ends at a NUL. */
function passable(variables: Record<string, unknown>): Record<string, string> {
  const named = Object.entries(variables).filter(([name]) => !name.includes("\0"));
  return Object.fromEntries(named.map(([name, value]) => [name, String(value).replace(/\0.*/s, "")]));
}

/** Later ones override earlier ones. They need not exist. */
export function environmentFiles({ userHome, stateDir }: Install): string[] {
  return [join(userHome, ".config/openclaw/gateway.env"), join(stateDir, ".env")];
}
