import { stripVTControlCharacters } from "node:util";
import { redactWith } from "../../journal/redact.ts";
import { environmentFiles, readAsOpenClaw } from "../../openclaw/environment.ts";
import { readTail } from "../../system/tail.ts";
import type { Patient } from "../patient.ts";
import { configTexts, isSecret, valuesIn } from "./config-values.ts";

export const MASK = "[redacted]";
/** Shorter secrets are hidden only as whole words, or "test" would spoil "latest". */
const SHORTEST_ANYWHERE = 8;
const SHORTEST = 3;

export type Scrub = (text: string) => string;

/** `redact`, and also the secrets that this install's files hold, whatever their shape. */
export function scrubberFor(patient: Patient): Scrub {
  const spellings = secretsOf(patient)
    .flatMap((secret) => [secret, secret.replace(/^(?:Bearer|Basic|Bot|Token) +/i, "")])
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())]);
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  return (text) => {
    const hidden = longestFirst.reduce(hide, stripVTControlCharacters(text));
    return redactWith(patient.gatewayEnv, hidden);
  };
}

function hide(text: string, secret: string): string {
  if (secret.length >= SHORTEST_ANYWHERE) return text.replaceAll(secret, MASK);
  const touchesWord = (at: number): boolean => /\w/.test((text[at - 1] ?? "") + (text[at + secret.length] ?? ""));
  return text.replaceAll(secret, (_, at: number) => (touchesWord(at) ? secret : MASK));
}

/** Those in the config, its last backup and the `.env` files, and in the variables that the config names. */
export function secretsOf({ install, gatewayEnv }: Patient): string[] {
  const texts = [...configTexts(install.configFile).values(), ...configTexts(`${install.configFile}.bak`).values()];
  const values = texts.flatMap(valuesIn);
  const variables = values.flatMap(({ name, text }) =>
    name ? [...text.matchAll(/(?<=\$\{)\w+|^[A-Z][A-Z\d_]+$/g)].map(([variable]) => [name, gatewayEnv[variable]]) : [],
  );
  const stored = environmentFiles(install).flatMap((file) => Object.entries(readAsOpenClaw(readTail(file, 1_000_000))));
  // A placeholder such as `apiKey: "ollama"` is a provider's name too, and the diagnosis needs that.
  const keys = new Set(
    texts.flatMap((text) => [...text.matchAll(/([\w-]{1,40})["']?\s*:\s*\{/g)].map(([, key]) => key)),
  );
  return [
    ...values.filter((value) => value.isSecret).map(({ text }) => text),
    ...[...variables, ...stored].flatMap(([name = "", value = ""]) => (isSecret(name, value, true) ? [value] : [])),
  ].filter((secret) => secret.length >= SHORTEST && !keys.has(secret) && !isVariable(secret, gatewayEnv));
}

/** OpenClaw also takes a variable's bare name in place of a key. */
function isVariable(text: string, env: NodeJS.ProcessEnv): boolean {
  return /^[A-Z][A-Z\d_]+$/.test(text) && env[text] !== undefined;
}
