import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, test } from "vitest";
import { fakeInstall, listen } from "../../../test/support/fake-install.ts";
import { writeSetting } from "../../config/edit.ts";
import { configSchema } from "../../config/schema.ts";
import { applyPlan } from "../../openclaw/setup/apply.ts";
import { planSetup, planUninstall } from "../../openclaw/setup/plan.ts";
import { heal } from "../heal.ts";
import { undo } from "../repairs/undo.ts";
import { moveRelay } from "./move-relay.ts";

const MODELS = [{ id: "m", name: "m" }];
const CONFIG = {
  models: {
    providers: {
      deep: { baseUrl: "https://api.deepseek.com/v1", api: "openai-completions", apiKey: "k", models: MODELS },
    },
  },
  agents: { defaults: { model: "deep/m" } },
};

async function setUpBeside(answer) {
  const install = await fakeInstall(CONFIG);
  const ward = { ...install.ward, settings: configSchema.parse({}).healer };
  const read = () => readFileSync(ward.install.configFile, "utf8");
  const [own, port] = [read(), await listen(createServer(answer))];
  writeSetting(ward.home, "relay.port", String(port));
  applyPlan(ward, planSetup(ward));
  const run = () => heal(ward, { trigger: "watch", restart: false, network: false });
  return { ...install, ward, read, own, port, run };
}

test.for([
  ["another server", "hello"],
  ["another home's relay", '{ "service": "clawmend", "routes": [] }'],
])("the relay leaves its port to %s, as if it had been set up elsewhere", async ([, body]) => {
  const { ward, read, own, port, run } = await setUpBeside((_, response) => response.end(body));
  const before = read();
  expect((await run()).repairs).toMatchObject([{ state: "kept", finding: { case: "clawmend-relay-down" } }]);
  expect(read()).not.toMatch(new RegExp(`[:"]${port}[/"]`));
  expect(JSON.parse(read()).plugins.load.paths.map(existsSync)).toEqual([true, true]);
  expect([planSetup(ward).pending, planUninstall(ward).files[0].after]).toEqual([false, own]);
  await undo(ward);
  expect([read(), planSetup(ward).pending]).toEqual([before, false]);
});

test("a silent Node may be the relay itself, and keys are never sent to a port in use", async () => {
  const { port, run, patient } = await setUpBeside(() => {});
  expect(await run()).toMatchObject({ repairs: [], offers: [{ fix: { actions: [{ do: "relay.move" }] } }] });
  await expect(moveRelay({ port }, patient(), {})).rejects.toThrow("taken too");
});
