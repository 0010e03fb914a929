import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clawmend, temporaryHome } from "../../test/support/cli.ts";

test("setup shows the database of CLAWMEND_DATABASE_URL without its password, and remembers it once agreed", async () => {
  const userHome = temporaryHome();
  const home = join(userHome, "own");
  mkdirSync(join(userHome, ".openclaw"));
  writeFileSync(join(userHome, ".openclaw/openclaw.json"), '{ gateway: { mode: "local" } }');
  const url = `postgres://me:hunter2@/ledger?host=${encodeURIComponent(userHome)}`;
  const setup = (...flags) =>
    clawmend(userHome, ["setup", "--no-service", ...flags], { CLAWMEND_HOME: home, CLAWMEND_DATABASE_URL: url });

  const { all: plan } = await setup();
  expect(plan).toMatch(/will use postgres:\/\/me@.*\/ledger/);
  expect([plan.includes("hunter2"), existsSync(join(home, "database.url"))]).toEqual([false, false]);
  await setup("--yes");
  expect(readFileSync(join(home, "database.url"), "utf8").trim()).toBe(url);
  expect(JSON.parse((await setup("--json")).stdout).result).toBe("unchanged");
});

test("the command that takes setup back can be pasted, whatever the home is called", async () => {
  const userHome = temporaryHome();
  mkdirSync(join(userHome, ".openclaw"));
  writeFileSync(join(userHome, ".openclaw/openclaw.json"), '{ gateway: { mode: "local" } }');
  const { stdout } = await clawmend(userHome, ["setup", "--no-service", "--yes"], {
    CLAWMEND_HOME: join(userHome, "li's $x"),
  });
  expect(stdout).toContain(`without the package: node '${userHome}/li'\\''s $x/uninstall.mjs'\n`);
});
