import { statSync, utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { fakeInstall } from "../../../test/support/fake-install.ts";
import { waitForReload } from "./reload.ts";

const accept = ({ ward, write }) => write(`${ward.install.configFile}.last-good`, "{}");

describe.runIf(process.platform === "linux")("with a stand-in for the gateway", () => {
  test.for([
    ["has accepted it", accept],
    ["has refused it", ({ log }) => log("gateway/reload", "config reload failed: Plugin operation failed")],
    ["has ended", (_, child) => child.kill("SIGKILL")],
  ])("an edit is waited for until the gateway %s", { timeout: 15_000 }, async ([, end]) => {
    const install = await fakeInstall();
    const child = await install.start();
    install.configure({}, -1);
    // As a repair does when it shrinks the config.
    utimesSync(accept(install), new Date(), statSync(install.ward.install.configFile).mtime);
    const waiting = waitForReload(install.ward, 0);
    expect(await Promise.race([waiting, sleep(400, "waiting")])).toBe("waiting");
    end(install, child);
    await waiting;
  });

  test("an edit from before the heal, or from before the start, is not", { timeout: 15_000 }, async () => {
    const install = await fakeInstall();
    await install.start();
    await waitForReload(install.ward, 0);
    install.configure({}, -1);
    await waitForReload(install.ward, Date.now() + 1000);
  });
});
