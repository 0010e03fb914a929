import { expect, test } from "vitest";
import { OPENCLAW } from "../support/openclaw.ts";
import { EARLIER, entryOf, INSTALLS, mainOf, TOO_OLD } from "./places.ts";
import { createUser } from "./user.ts";

const CLAWMEND = mainOf(INSTALLS["tarball, global"]);

test(`setup refuses OpenClaw ${TOO_OLD}, and changes nothing`, async () => {
  const user = await createUser(CLAWMEND, entryOf(TOO_OLD));
  const before = user.read();
  const refused = { exitCode: 1, all: expect.stringContaining(`${TOO_OLD} is too old`) };
  expect(await user.clawmend(["setup", "--yes"])).toMatchObject(refused);
  expect(user.read()).toBe(before);
});

test.each(EARLIER)("what was set up on OpenClaw %s still protects after an upgrade", async (release) => {
  const user = await createUser(CLAWMEND, entryOf(release));
  async function expectProtection() {
    await user.start();
    await user.expectProtectedTurn();
    expect(await user.writesOfRepeatedCall()).toBe(1);
  }
  await user.clawmend(["setup", "--yes"], { reject: true });
  await expectProtection();
  await user.stop();

  // What `openclaw update` does: the same command leads to the new package, whose doctor migrates the state.
  user.changeRelease(OPENCLAW);
  const doctor = await user.openclaw(["doctor", "--fix", "--non-interactive"]);
  expect(doctor.exitCode, doctor.all).toBe(0);
  await expectProtection();
  expect(await user.report("status")).toMatchObject({ traffic: { pluginSeen: true }, effects: { unknown: 2 } });

  await user.clawmend(["uninstall", "--yes"], { reject: true });
  expect(user.read()).not.toMatch(/localService|\/r\/|"clawmend"/);
});
