import { join } from "node:path";
import { lastingNodePath } from "../../../openclaw/setup/local-service.ts";
import { PACKAGE_ROOT } from "../../../openclaw/setup/plugin.ts";
import type { Ward } from "../../patient.ts";
import { installId } from "../folder.ts";

/** A service inherits nothing from the shell. These find the install, its programs and the network; none is a key. */
const PASSED_ON =
  /^(?:PATH|LANG|LC_ALL|OPENCLAW_(?:HOME|PROFILE|STATE_DIR|CONFIG_PATH|GATEWAY_PORT)|(?:HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i;

export type Place = Omit<Ward, "settings">;

/** What any service manager is to run. */
export interface Definition {
  name: string;
  command: string[];
  env: Record<string, string>;
}

export function defineService({ home, install, env }: Place): Definition {
  const isDefault = install.stateDir === join(install.userHome, ".openclaw");

  const passed = Object.entries(env).filter(([name, value]) => PASSED_ON.test(name) && value);
  // A service starts in another folder, where a relative path would name another install.
  const absolute = {
    ...(env.OPENCLAW_HOME && { OPENCLAW_HOME: install.userHome }),
    ...(install.profile && { OPENCLAW_PROFILE: install.profile }),
    ...((env.OPENCLAW_STATE_DIR || install.profile) && { OPENCLAW_STATE_DIR: install.stateDir }),
    ...((env.OPENCLAW_CONFIG_PATH || install.profile) && { OPENCLAW_CONFIG_PATH: install.configFile }),
  };
  return {
    name: isDefault ? "clawmend-watch" : `clawmend-watch-${installId(install.stateDir)}`,
    command: [lastingNodePath(), join(PACKAGE_ROOT, "dist", "cli", "main.js"), "watch", "--managed"],
    env: { ...(Object.fromEntries(passed) as Record<string, string>), ...absolute, CLAWMEND_HOME: home },
  };
}
