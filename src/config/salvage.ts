import { parseDocument } from "yaml";
import { configPath } from "./load.ts";
import { notifications } from "./notifications.ts";
import { type Config, configSchema } from "./schema.ts";
import { readYamlText } from "./yaml.ts";

const SAYS_NO_AUTO_HEAL = /^[^#\n]*auto_heal\W+(?:false|no|off)\b/im;

/** For a file that does not load. A typo elsewhere in it must not switch repairs back on, or notifications off. */
export function salvageConfig(home: string): Config {
  const config = configSchema.parse({});
  // A file that cannot be read, such as one in GBK, may say so too.
  config.healer.auto_heal = false;
  try {
    const text = readYamlText(configPath(home));
    config.healer.auto_heal = !SAYS_NO_AUTO_HEAL.test(text);
    config.notifications = notifications.parse(parseDocument(text).toJS().notifications);
  } catch {
    // The file's own load says what is wrong.
  }
  return config;
}
