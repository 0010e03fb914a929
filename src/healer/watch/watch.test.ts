import { expect, test, vi } from "vitest";
import { fakeInstall } from "../../../test/support/fake-install.ts";
import { readAlerts } from "../../review/notify/alerts.ts";
import { watchFolder } from "./folder.ts";
import { lockWatch } from "./lock.ts";
import { memoryWriter, readMemory } from "./memory.ts";
import { keepWatch } from "./watch.ts";

test("an owner who was told that the gateway is down is told that it is back, also by the next watchdog", async () => {
  const install = await fakeInstall();
  const ward = { ...install.ward, settings: { language: "zh" } };
  const folder = watchFolder(ward.home, install.stateDir);
  using _lock = lockWatch(folder);
  memoryWriter(folder)({ isDownTold: true });
  await install.start();
  const [log, stopping] = [Object.assign(vi.fn(), { problem: vi.fn() }), new AbortController()];
  const watching = keepWatch({ ward: () => ward, folder, isManaged: true, log, stopping });
  await vi.waitUntil(() => !readMemory(folder).isDownTold, 20_000).finally(() => stopping.abort());
  await watching;
  expect(readAlerts(ward.home)).toMatchObject([{ kind: "gateway_back", language: "zh" }]);
});
