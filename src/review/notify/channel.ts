import { hash } from "node:crypto";
import { join } from "node:path";
import { type ChannelConfig, SECRET_FORMS, SECRET_KEYS, type SecretKey } from "../../config/notifications.ts";
import { readOptionalFile } from "../../config/text-file.ts";
import { mistypedVariable, parseVariables } from "../../config/variables-file.ts";
import type { Words } from "../../journal/causes.ts";
import { redact } from "../../journal/redact.ts";
import { notifyPath } from "./files.ts";
import { malformedVariable, unsetVariable } from "./words.ts";

/** Masking a shorter one would garble the text, and give the secret away by doing so. */
const SHORTEST_MASKED = 6;

/** With the values of its variables. A secret that it does not have is empty. */
export type Channel<Type = ChannelConfig["type"]> = Extract<ChannelConfig, { type: Type }> & Record<SecretKey, string>;

/** A service inherits nothing from the shell, so its variables are here. */
export function variablesPath(home: string): string {
  return join(home, ".env");
}

/** The file comes first, so that every process agrees and a change needs no restart. */
export function resolveChannel(home: string, written: ChannelConfig, env = process.env): Channel | { problem: Words } {
  const channel: Record<string, unknown> = { url: "", secret: "", token: "", ...written };
  const file = variablesPath(home);
  for (const key of SECRET_KEYS) {
    const name = channel[`${key}_env`];
    if (typeof name !== "string") continue;
    const { value: stored, problem } = readVariable(file, name);
    const value = (stored || env[name])?.trim();
    if (!value) return { problem: problem ?? unsetVariable(name, file) };
    if (!SECRET_FORMS[key].safeParse(value).success) return { problem: malformedVariable(name, key) };
    channel[key] = value;
  }
  return channel as Channel;
}

function readVariable(file: string, name: string): { value?: string; problem?: Words } {
  try {
    const text = readOptionalFile(file);
    return { value: parseVariables(text)[name], problem: mistypedVariable(text, file, name) };
  } catch (error) {
    const { message } = error as Error;
    return { problem: { en: `${message}.`, zh: `无法读取变量文件，它应是 UTF-8 文本（${message}）。` } };
  }
}

export function secretsOf(channel: Channel): string[] {
  return SECRET_KEYS.map((key) => channel[key]);
}

export function hideSecrets(text: string, secrets: string[]): string {
  const known = secrets.filter(({ length }) => length >= SHORTEST_MASKED).sort((a, b) => b.length - a.length);
  return redact(known.reduce((hidden, secret) => hidden.replaceAll(secret, "[redacted]"), text));
}

export function fingerprint(value: unknown): string {
  return hash("sha256", JSON.stringify(value)).slice(0, 32);
}

/** By its name, so that what it is owed outlasts a change of its URL. */
export function channelPath(
  home: string,
  { name }: ChannelConfig,
  what: "lock" | "health" | "told" | "set" | "unset",
): string {
  return notifyPath(home, `${fingerprint(name).slice(0, 12)}.${what}`);
}
