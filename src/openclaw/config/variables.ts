import { isObject } from "../../protocols/json.ts";

/** `$${NAME}` stands for itself. */
const VARIABLE = /(?<!\$)\$\{([A-Z_][A-Z0-9_]*)\}/g;

export function variablesIn(value: unknown): string[] {
  return typeof value === "string" ? [...value.matchAll(VARIABLE)].map(([, name]) => name as string) : [];
}

export function hasVariable(value: unknown): boolean {
  return variablesIn(value).length > 0;
}

/** As OpenClaw does, it leaves a variable that is unset or empty as it is written. */
export function withVariables(value: unknown, env: NodeJS.ProcessEnv): unknown {
  if (typeof value === "string") return value.replace(VARIABLE, (written, name) => env[name] || written);
  if (Array.isArray(value)) return value.map((item) => withVariables(item, env));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, withVariables(child, env)]));
}
