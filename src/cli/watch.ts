import { followFile } from "../config/follow-file.ts";
import { findHome } from "../config/home.ts";
import { configPath, loadConfig } from "../config/load.ts";
import { configSchema, type HealerConfig } from "../config/schema.ts";
import { readYamlText } from "../config/yaml.ts";
import { watchFolder } from "../healer/watch/folder.ts";
import { lockWatch } from "../healer/watch/lock.ts";
import { createLog } from "../healer/watch/log.ts";
import { readMemory } from "../healer/watch/memory.ts";
import { keepWatch } from "../healer/watch/watch.ts";
import { findInstall } from "../openclaw/install.ts";

export interface WatchOptions {
  profile?: string;
  managed?: boolean;
  json?: boolean;
}

export async function watchCommand({ profile, managed = false, json = false }: WatchOptions): Promise<void> {
  const home = findHome();
  const install = findInstall(profile);
  const folder = watchFolder(home, install.stateDir);
  using lock = lockWatch(folder);
  if (!lock) {
    const { pid } = readMemory(folder);
    throw new Error(`Another clawmend watch${pid ? ` (process ${pid})` : ""} is watching ${install.configFile}.`);
  }
  const log = createLog(folder, json);
  const load = (): HealerConfig => loadConfig(home).healer;
  const settings = followFile(configPath(home), load, fallbackSettings(home), (problem) => log("problem", problem));
  const stopping = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => stopping.abort());
  const ward = () => ({ home, install, settings: settings.recent(), env: process.env });
  await keepWatch({ ward, folder, isManaged: managed, log, stopping });
  // A chore may still be waiting for a lock or an answer.
  process.exit();
}

/** A typo elsewhere in the file must not switch repairs back on. */
function fallbackSettings(home: string): HealerConfig {
  const { healer } = configSchema.parse({});
  try {
    return { ...healer, auto_heal: !/^[^#\n]*auto_heal\W+(?:false|no|off)\b/im.test(readYamlText(configPath(home))) };
  } catch {
    return healer;
  }
}
