import { mkdirSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { temporaryHome } from "../../../test/support/cli.ts";
import { HEALTH_PATH, relayOrigin, writeRoutes } from "../../config/routes.ts";
import { startProvider } from "../../drill/provider.ts";
import { findInstall } from "../../openclaw/install.ts";
import { probeRelay } from "../../openclaw/status/relay.ts";
import { createRelayKeeper } from "./relay-keeper.ts";

test("a relay that OpenClaw has left down for 10 s is started once, even if the config no longer parses", async () => {
  const home = temporaryHome();
  const { port, stop } = await startProvider(() => ({ text: "" }));
  await stop();
  const ward = { home, env: { HOME: home }, install: findInstall(undefined, { HOME: home }) };
  const localService = { command: "/gone/node", healthUrl: relayOrigin(port) + HEALTH_PATH };
  mkdirSync(ward.install.stateDir);
  writeFileSync(ward.install.configFile, JSON.stringify({ models: { providers: { a: { localService } } } }));
  writeRoutes(home, [{ id: "a-1", provider: "a", upstream: "http://127.0.0.1:1/v1" }]);
  const log = vi.fn();
  const keep = createRelayKeeper(log);

  for (const now of [0, 9000]) await keep(ward, now);
  expect(log).not.toHaveBeenCalled();
  writeFileSync(ward.install.configFile, "{");
  for (const now of [12_000, 15_000]) await keep(ward, now);
  await expect.poll(() => probeRelay(port), { timeout: 20_000 }).toMatchObject({ routes: ["a-1"] });
  const { pid } = await probeRelay(port);
  onTestFinished(() => void process.kill(pid, "SIGKILL"));
  expect(log).toHaveBeenCalledOnce();
});
