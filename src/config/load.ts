import { join } from "node:path";
import { type Config, configLists, configSchema } from "./schema.ts";
import { parseYaml, readYamlText } from "./yaml.ts";

export function configPath(home: string): string {
  return join(home, "config.yaml");
}

export function loadConfig(home: string): Config {
  const file = configPath(home);
  return parseConfig(readYamlText(file), file);
}

export function parseConfig(text: string, file: string): Config {
  return parseYaml(text, file, configSchema, configLists);
}
