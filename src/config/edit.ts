import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { writeWhole } from "../system/write-whole.ts";
import { ensureHome } from "./home.ts";
import { configPath, parseConfig } from "./load.ts";
import { withoutSecrets } from "./notifications.ts";
import { configLists, configSchema } from "./schema.ts";
import { UsageError } from "./usage-error.ts";
import { parseSyntax, parseYaml, readYamlText } from "./yaml.ts";
import { spliceFor } from "./yaml-edit.ts";
import type { Lists } from "./yaml-slips.ts";

/** The part of a JSON Schema that says which keys exist and what they default to. */
interface Described {
  properties?: Record<string, Described>;
  additionalProperties?: Described | boolean;
  default?: unknown;
}

/** A model's name may hold dots, so under `relay.models` only a last known key is split off. */
function pathOf(key: string): string[] {
  const [, model, setting] = /^relay\.models\.(.+?)(?:\.(deliver|local))?$/.exec(key) ?? [];
  return model ? ["relay", "models", model, ...(setting ? [setting] : [])] : key.split(".");
}

/** A setting as the user wrote it, or its default; `null` if it has neither. With no key, all of them. Secrets are masked. */
export function readSetting(home: string, key: string | undefined): unknown {
  const file = configPath(home);
  const text = readYamlText(file);
  parseConfig(text, file);
  let described = z.toJSONSchema(configSchema, { io: "input", unrepresentable: "any" }) as Described;
  const all = parseSyntax(text, file).data as { notifications?: unknown } | null;
  let written: unknown = { ...all, notifications: withoutSecrets(all?.notifications ?? []) };
  for (const name of key === undefined ? [] : pathOf(key)) {
    const inner = Object.hasOwn(described.properties ?? {}, name)
      ? described.properties?.[name]
      : described.additionalProperties;
    if (typeof inner !== "object") throw new UsageError(`${key}: unknown key. \`clawmend config get\` lists them all.`);
    described = inner;
    written = Object(written)[name];
  }
  return withDefaults(written, described);
}

function withDefaults(written: unknown, { properties, default: fallback }: Described): unknown {
  if (!properties) return written ?? fallback ?? null;
  const entries = Object.entries(properties).map(([name, inner]) => [name, withDefaults(Object(written)[name], inner)]);
  return Object.fromEntries(entries);
}

/** `value` is YAML; `null` takes the setting away. All else stays as it is, and nothing is written unless the result is valid. */
export function writeSetting(home: string, key: string, value: string): void {
  const file = configPath(home);
  let edited: string;
  try {
    edited = withSetting(readYamlText(file), file, key, parseValue(key, value));
    parseConfig(edited, file);
  } catch (error) {
    throw new UsageError(`${(error as Error).message}\nNothing was changed.`);
  }
  ensureHome(home);
  writeWhole(file, edited, { mode: 0o600 });
}

/** Its slips are looked for here, since in the file it will stand in quotes. */
function parseValue(key: string, value: string): unknown {
  const outer = pathOf(key).filter((name) => !/^\d+$/.test(name));
  const lists: Lists = (keys) => configLists([...outer, keys].filter(Boolean).join("."));
  return parseYaml(value, `the value of ${key}`, z.unknown(), lists);
}

function withSetting(original: string, file: string, key: string, value: unknown): string {
  const { text, document } = parseSyntax(original, file);
  const path = pathOf(key);
  const splice = spliceFor(text, document, path, value);
  if (!splice) throw new UsageError(`${key}: unknown key.`);
  const mark = original.length - text.length;
  const inserted = splice.text.replaceAll("\n", /\r\n?|\n/.exec(original)?.[0] ?? "\n");
  const edited = original.slice(0, mark + splice.start) + inserted + original.slice(mark + splice.end);

  // An alias or a tag may give the new text another meaning.
  const written = path.reduce((outer, name) => Object(outer)[name], parseSyntax(edited, file).data);
  if (value !== null && !isDeepStrictEqual(written, value)) throw new UsageError(`${key}: edit it in ${file} by hand.`);
  return edited;
}
