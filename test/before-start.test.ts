import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { tryLockRepairs } from "../src/healer/repairs/lock.ts";
import { clawmend, temporaryHome } from "./support/cli.ts";
import { changed, OPENCLAW, SAMPLE } from "./support/config-patient.ts";

const GOOD = changed(SAMPLE, "18790", "1");
const NO_MODE = changed(GOOD, '    mode: "local",\n', "");

function createUser(text) {
  const home = temporaryHome();
  const file = join(home, ".openclaw", "openclaw.json");
  for (const folder of [".openclaw", "bin"]) mkdirSync(join(home, folder));
  symlinkSync(OPENCLAW.entry, join(home, "bin", "openclaw"));
  writeFileSync(file, text, { mode: 0o600 });
  const run = (...args) => clawmend(home, args, { PATH: join(home, "bin") });
  return { home, file, run, read: () => readFileSync(file, "utf8") };
}

describe.skipIf(!OPENCLAW || process.platform === "win32")("a start that is not the watchdog's", () => {
  test("is preceded by a repair of what would stop it, and of nothing else", async () => {
    const { home, run, read } = createUser(changed(NO_MODE, "acme/falcon-large", "acme/falcon-larg"));
    {
      using _ = tryLockRepairs(home);
      expect([(await run("watch", "--before-start")).exitCode, read()]).toEqual([
        0,
        expect.not.stringContaining("local"),
      ]);
    }
    await run("watch", "--before-start");
    expect(read()).toMatch(/mode: "local"[\s\S]*"acme\/falcon-larg"/);
    expect(readdirSync(join(home, "reports"))).toEqual([expect.stringContaining("-repair-")]);
  });

  test("finds the config repaired by watch, which brings back none that the owner has emptied", {
    timeout: 60_000,
  }, async () => {
    const { file, run, read } = createUser(NO_MODE);
    const watch = run("watch", "--managed");
    onTestFinished(() => watch.kill("SIGKILL"));
    await expect.poll(read, { timeout: 30_000 }).toContain('mode: "local"');
    writeFileSync(file, "");
    await run("watch", "--before-start");
    expect(read()).toBe("");
  });
});
