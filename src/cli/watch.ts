import { setTimeout as sleep } from "node:timers/promises";
import { followFile } from "../config/follow-file.ts";
import { findHome } from "../config/home.ts";
import { configPath, loadConfig } from "../config/load.ts";
import { salvageConfig } from "../config/salvage.ts";
import { watchFolder } from "../healer/watch/folder.ts";
import { lockWatch } from "../healer/watch/lock.ts";
import { createLog } from "../healer/watch/log.ts";
import { readMemory } from "../healer/watch/memory.ts";
import { keepWatch } from "../healer/watch/watch.ts";
import { findInstall } from "../openclaw/install.ts";
import { keepNotifying } from "../review/notify/keep-notifying.ts";
import { createLazyStore } from "../store/lazy-store.ts";
import { keepMemoryLow } from "../system/memory.ts";

/** Time to hand back the lease of a message that is being sent. */
const LET_GO_MS = 1000;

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
  const warn = (problem: string): void => log("problem", problem);
  const config = followFile(configPath(home), () => loadConfig(home), salvageConfig(home), warn).recent;
  const stopping = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => stopping.abort());
  const store = createLazyStore(home);
  const notifying = keepNotifying({ home, store, config, warn, signal: stopping.signal });
  const ward = () => ({ home, install, settings: config().healer, env: process.env });
  keepMemoryLow();
  await keepWatch({ ward, folder, isManaged: managed, log, stopping });
  await Promise.race([notifying.then(store.close), sleep(LET_GO_MS)]);
  // A chore may still be waiting for a lock or an answer.
  process.exit();
}
