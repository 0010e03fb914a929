import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findInstall } from "./install.ts";

test.each([
  [undefined, {}, "/u/.openclaw/openclaw.json"],
  ["work", {}, "/u/.openclaw-work/openclaw.json"],
  [undefined, { OPENCLAW_PROFILE: "work" }, "/u/.openclaw-work/openclaw.json"],
  ["Default", {}, "/u/.openclaw/openclaw.json"],
  [undefined, { OPENCLAW_HOME: "~/svc" }, "/u/svc/.openclaw/openclaw.json"],
  [undefined, { OPENCLAW_HOME: "/srv", OPENCLAW_STATE_DIR: "~/state" }, "/srv/state/openclaw.json"],
  [undefined, { OPENCLAW_CONFIG_PATH: " /etc/claw.json5 " }, "/etc/claw.json5"],
  ["work", { OPENCLAW_STATE_DIR: "/state" }, "/state/openclaw.json"],
  [
    "work",
    {
      OPENCLAW_PROFILE: "a",
      OPENCLAW_STATE_DIR: "/u/.openclaw-a",
      OPENCLAW_CONFIG_PATH: "/u/.openclaw-a/openclaw.json",
    },
    "/u/.openclaw-work/openclaw.json",
  ],
])("profile %s with %o is at %s", (profile, env, configFile) => {
  expect(findInstall(profile, { HOME: "/u", ...env }).configFile).toBe(configFile);
});

test("an install from before the rename is found", () => {
  const HOME = mkdtempSync(join(tmpdir(), "clawmend-"));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  mkdirSync(join(HOME, ".clawdbot"));
  writeFileSync(join(HOME, ".clawdbot/clawdbot.json"), "{}");
  expect(findInstall(undefined, { HOME }).configFile).toBe(join(HOME, ".clawdbot/clawdbot.json"));
});

test("a profile name cannot lead out of the home folder", () => {
  expect(() => findInstall("../x", { HOME: "/u" })).toThrow(/not a profile name/);
});
