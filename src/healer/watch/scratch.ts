import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import JSON5 from "json5";
import { findInstall } from "../../openclaw/install.ts";
import { heal } from "../heal.ts";
import type { Ward } from "../patient.ts";

/** Breaks and heals an install in a temporary folder. It throws unless the config is whole afterwards. */
export async function healScratch({ settings, env: ownEnv }: Ward): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), "clawmend-test-"));
  try {
    const home = join(root, "clawmend");
    const inherited = Object.entries(ownEnv).filter(([name]) => !/^(?:OPENCLAW|CLAWMEND|XDG)_/.test(name));
    const env = { ...Object.fromEntries(inherited), HOME: root, USERPROFILE: root, CLAWMEND_HOME: home };
    // A profile of its own, so that the real gateway's service is not taken for this one's.
    const install = findInstall("clawmend-test", env);
    const config = {
      gateway: { mode: "local", port: await freePort() },
      logging: { file: join(root, "openclaw.log") },
    };
    mkdirSync(install.stateDir, { mode: 0o700 });
    writeFileSync(install.configFile, JSON.stringify(config, null, 2).replace('"local",', '"local"'), { mode: 0o600 });

    const scratch = { home, install, env, settings: { ...settings, desktop_scripts: false, coding_agent: undefined } };
    await heal(scratch, { trigger: "test", restart: false, network: false });
    if (JSON5.parse(readFileSync(install.configFile, "utf8")).gateway.port !== config.gateway.port) {
      throw new Error("the repair lost a setting");
    }
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

async function freePort(): Promise<number> {
  await using server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}
