import { basename, dirname } from "node:path";
import { readRoutes } from "../../../config/routes.ts";
import { attempt } from "../../../openclaw/attempt.ts";
import { findInstall, type Install } from "../../../openclaw/install.ts";

/** The page has no `--profile`: it shows the install that `serve`'s variables name, unless only another is set up. */
export function installServed(home: string): Install {
  const usual = findInstall(undefined);
  const setUp = (attempt(() => readRoutes(home)) ?? []).flatMap(({ install, retired }) =>
    retired ? [] : (install ?? []),
  );
  return setUp[0] === undefined || setUp.includes(usual.configFile) ? usual : installOf(setUp[0]);
}

export function installOf(configFile: string): Install {
  const usual = findInstall(undefined);
  if (usual.configFile === configFile) return usual;
  const stateDir = dirname(configFile);
  return { profile: /^\.openclaw-(.+)/.exec(basename(stateDir))?.[1], userHome: usual.userHome, stateDir, configFile };
}
