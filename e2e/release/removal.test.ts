import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { ANSWER } from "../support/turns.ts";
import { FOLDER, INSTALLS, mainOf } from "./places.ts";
import { createUser } from "./user.ts";

test("a hard-linked package that is moved, and then removed without uninstall, leaves OpenClaw answering", async () => {
  const [first, moved] = ["linked", "moved"].map((name) => join(FOLDER, name));
  // From a copy, since the links would make the original a hard-linked one too.
  await execa("cp", ["-a", INSTALLS["tarball, global"], join(FOLDER, "store")]);
  await execa("cp", ["-al", join(FOLDER, "store"), first]);
  const user = await createUser(mainOf(first));
  const before = user.read();
  await user.clawmend(["setup", "--yes"], { reject: true });
  await user.start();
  expect(await user.writesOfRepeatedCall()).toBe(1);
  const answers = async () => expect(await user.turn()).toMatchObject({ ok: true, text: ANSWER });

  renameSync(first, moved);
  await answers();
  await user.stop();
  await user.start();
  await answers();
  expect(await user.writesOfRepeatedCall()).toBe(2);

  const node = (...args) => execa(process.execPath, args, { env: user.env, extendEnv: false });
  await node(mainOf(moved), "setup", "--yes");
  await user.reloaded();
  await expect
    .poll(async () => (await node(mainOf(moved), "status")).stdout, { timeout: 60_000 })
    .toMatch(/running, version \d/);

  await user.stop();
  renameSync(moved, join(FOLDER, "removed"));
  const edit = (text) => text.replace('"every": "0m"', '"every": "0h"');
  writeFileSync(user.configFile, edit(user.read()));
  await node(join(user.home, ".clawmend/uninstall.mjs"), "--yes");
  expect(user.read()).toBe(edit(before));
  await user.start();
  await answers();
});
