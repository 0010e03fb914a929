import writeFileAtomic from "write-file-atomic";
import { isScalar, parseDocument } from "yaml";
import { z } from "zod";
import { ensureHome } from "./home.ts";
import { configPath, parseConfig } from "./load.ts";
import { withoutSecrets } from "./notifications.ts";
import { configSchema } from "./schema.ts";
import { UsageError } from "./usage-error.ts";
import { readYamlText } from "./yaml.ts";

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
  const all = parseDocument(text).toJS();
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

/** `value` is YAML; `null` takes the setting away. Comments stay, and nothing is written unless the result is valid. */
export function writeSetting(home: string, key: string, value: string): void {
  const file = configPath(home);
  const text = readYamlText(file);
  const document = parseDocument(text);
  const given = parseDocument(value);
  if (document.errors.length > 0) parseConfig(text, file);
  if (given.errors[0]) throw new UsageError(`${key}: the value is not YAML: ${given.errors[0].message}`);

  const path = pathOf(key);
  try {
    // A heading with nothing under it is null, and has to become a map first.
    for (const parent of path.map((_, depth) => path.slice(0, depth))) {
      if (document.getIn(parent) == null) document.setIn(parent, document.createNode({}));
    }
    if (given.toJS() === null) document.deleteIn(path);
    else document.setIn(path, isScalar(given.contents) ? given.toJS() : given.contents);
  } catch {
    throw new UsageError(`${key}: unknown key. Nothing was changed.`);
  }
  const edited = String(document);
  try {
    parseConfig(edited, file);
  } catch (error) {
    throw new UsageError(`${(error as Error).message}\nNothing was changed.`);
  }
  ensureHome(home);
  writeFileAtomic.sync(file, edited, { mode: 0o600 });
}
