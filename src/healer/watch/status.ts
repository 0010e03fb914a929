import { watchFolder } from "./folder.ts";
import { isWatched } from "./lock.ts";
import { logFile } from "./log.ts";
import { readMemory } from "./memory.ts";
import type { Place } from "./service/definition.ts";
import { watchService } from "./service/service.ts";

export interface WatchStatus {
  running: boolean;
  pid?: number;
  /** What it last said of the gateway. */
  gateway?: string;
  /** The diagnosis, if it has given up on the gateway and written one. */
  gaveUp?: { report?: string };
  /** Absent if none is installed. */
  service?: { manager: string; name: string; file: string };
  log: string;
}

export function watchStatus(place: Place): WatchStatus {
  const folder = watchFolder(place.home, place.install.stateDir);
  const running = isWatched(folder);
  const { pid, gateway, hasGivenUp, report } = running ? readMemory(folder) : {};
  const found = watchService(place);
  const service = found?.isInstalled() ? { manager: found.manager, name: found.name, file: found.file } : undefined;
  return { running, pid, gateway, gaveUp: hasGivenUp ? { report } : undefined, service, log: logFile(folder) };
}
