// What OpenClaw's own checks say of a set-up install. docs/setup.md explains each finding.
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { until } from "../support/openclaw.ts";
import { INSTALLS, mainOf, TARBALL } from "./places.ts";
import { createUser } from "./user.ts";

/** The tests' own folders have clawmend in their names. */
const OURS = /clawmend(?!-e2e|-bin)|localService|start-relay|127\.0\.0\.1:\d+\/r\/|allowPrivateNetwork/;

/** The audit's probe needs a paired device, and pairs none. The terminal UI is paired when it first connects. */
async function pairDevice(user) {
  const isPaired = async () =>
    JSON.parse((await user.openclaw(["devices", "list", "--json"])).stdout).paired.length > 0;
  const tui = user.openclaw(["tui"]);
  let hasEnded = false;
  void tui.then(() => {
    hasEnded = true;
  });
  await until(async () => hasEnded || (await isPaired())).finally(() => tui.kill());
  expect(await isPaired(), (await tui).all).toBe(true);
}

test("OpenClaw objects only that it did not install the plugin, and not to that once it is allowed", async () => {
  const user = await createUser(mainOf(INSTALLS["tarball, global"]));
  const said = async (line) => (await user.openclaw(line.split(" "))).stdout;
  const edit = (change) => writeFileSync(user.configFile, JSON.stringify(change(JSON.parse(user.read())), null, 2));
  // A built-in vendor brings in the second plugin.
  writeFileSync(user.configFile, user.read().replace('"acme/m"', '"acme/m", "fallbacks": ["anthropic/claude-opus-5"]'));
  await user.clawmend(["setup", "--yes"], { reject: true });

  expect((await said("plugins doctor")).match(/^- .*/gm)).toEqual([
    expect.stringMatching(/^- clawmend: OpenClaw can't verify where this plugin came from/),
  ]);
  expect(await said("plugins inspect clawmend --runtime")).toMatch(/Status: loaded[\s\S]*before_tool_call/);
  expect(await said("skills info clawmend")).toContain("✓ Ready");
  await user.start();
  await pairDevice(user);
  const audit = JSON.parse(await said("security audit --deep --json"));
  expect(audit.deep.gateway).toMatchObject({ attempted: true, ok: true });
  const findings = [...audit.findings, ...JSON.parse(await said("doctor --lint --json")).findings];
  expect(findings.map((finding) => JSON.stringify(finding)).filter((finding) => OURS.test(finding))).toEqual([]);
  await user.stop();

  edit((config) => ({ ...config, plugins: { ...config.plugins, allow: ["clawmend", "clawmend-endpoints"] } }));
  expect(await said("plugins doctor")).not.toMatch(/^- clawmend/m);
});

test("`openclaw plugins install` refuses the tarball, and adds nothing to the config", async () => {
  const user = await createUser(mainOf(INSTALLS["tarball, global"]));
  expect((await user.openclaw(["plugins", "install", TARBALL, "--force"])).all).toContain(
    "missing valid openclaw.plugin",
  );
  expect(user.read()).not.toContain('"plugins"');
});
