import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { onThisRunsDatabase } from "./postgres.ts";

export const MAIN = join(import.meta.dirname, "../../dist/cli/main.js");

export function temporaryHome() {
  const home = onThisRunsDatabase(mkdtempSync(join(tmpdir(), "clawmend 测试 ")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  return home;
}

/** The built command, with no OpenClaw and none of the machine's proxy settings in sight. */
export function clawmend(home, args, env = {}) {
  const options = { env: { HOME: home, CLAWMEND_HOME: home, ...env }, extendEnv: false, reject: false, all: true };
  return execa(process.execPath, [MAIN, ...args], options);
}

export async function serve(home, args, env) {
  const child = clawmend(home, ["serve", "--port", "0", ...args], env);
  const stop = () => {
    child.kill();
    return child;
  };
  onTestFinished(stop);
  const failed = child.then(({ all }) => [all]);
  const banner = String(await Promise.race([once(child.stdout, "data"), failed]));
  const origin = /listening on (\S+)/.exec(banner)?.[1];
  if (!origin) throw new Error(`serve did not start: ${banner}`);
  return { origin, banner, stop };
}

/** A new home that remembers this database. */
export function homeOn(url) {
  const home = temporaryHome();
  writeFileSync(join(home, "database.url"), url, { mode: 0o600 });
  return home;
}
