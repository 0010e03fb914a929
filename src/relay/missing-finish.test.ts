import { describe, expect, onTestFinished, test } from "vitest";
import { serve, temporaryHome } from "../../test/support/cli.ts";
import { ask } from "../drill/ask.ts";
import { inOrder, startProvider } from "../drill/provider.ts";
import { startRig } from "../drill/rig.ts";
import { PROTOCOLS } from "../protocols/protocols.ts";

const unfinished = (text) => (exchange) => exchange.answer({ text }, false);

describe.concurrent.for(PROTOCOLS.map(({ name }) => name))("%s", (protocol) => {
  describe.for(["live", "whole"])("in %s delivery", (deliver) => {
    test.for([
      ["A whole sentence.", 2],
      ["好的。", 2],
      ["pong", 3],
    ])(
      "a provider that never sends a finish reason gets %j through, and is asked once from then on",
      async ([text, tries]) => {
        await using rig = await startRig(inOrder(unfinished(text)), { deliver });
        for (const turn of [0, 1]) {
          const heard = await rig.ask({ protocol, model: "m" });
          expect(heard.broken).toBe(false);
          expect(rig.provider.exchanges.map(({ answered }) => answered)).toContain(heard.text);
          expect(rig.provider.exchanges).toHaveLength(tries + turn);
        }
      },
    );
  });

  test("a provider that has sent one is not believed without it", async () => {
    await using rig = await startRig(inOrder({ text: "Fine." }, unfinished("It looks whole.")));
    await rig.ask({ protocol, model: "m" });
    expect((await rig.ask({ protocol, model: "m" })).broken).toBe(true);
    expect(rig.provider.exchanges).toHaveLength(2);
  });
});

test("a provider that stops sending finish reasons for good works again", async () => {
  await using rig = await startRig(inOrder({ text: "Fine." }, unfinished("Also fine.")));
  const broken = [];
  for (let turn = 0; turn < 9; turn++) broken.push((await rig.ask({ protocol: "chat", model: "m" })).broken);
  expect(broken).toEqual([false, true, true, true, true, false, false, false, false]);
});

test("half a sentence is never accepted from a provider that has sent finish reasons", async () => {
  const settings = { deliver: "whole", retry: { schedule: ["1ms", "1ms", "1ms"] } };
  await using rig = await startRig(inOrder({ text: "Fine." }, unfinished("Step one is to")), settings);
  await rig.ask({ protocol: "chat", model: "m" });
  for (let turn = 0; turn < 8; turn++) expect((await rig.ask({ protocol: "chat", model: "m" })).status).toBe(502);
});

test.for([
  ["the check is refused", {}, 2],
  ["retries are off", { retry: { schedule: [] } }, 1],
])("a first reply that looks whole is delivered when %s", async ([, settings, requests]) => {
  await using rig = await startRig(inOrder(unfinished("It is whole."), "status-429"), settings);
  expect(await rig.ask({ protocol: "chat", model: "m" })).toMatchObject({ status: 200, broken: false });
  expect(rig.provider.exchanges).toHaveLength(requests);
});

test("what was learned outlasts a restart", async () => {
  const [home, provider] = [temporaryHome(), await startProvider(inOrder(unfinished("Fine.")))];
  onTestFinished(() => provider.stop());
  for (const requests of [2, 3]) {
    const relay = await serve(home, ["--upstream", provider.origin]);
    await ask(relay.origin, { protocol: "chat", model: "m" });
    await relay.stop();
    expect(provider.exchanges).toHaveLength(requests);
  }
});
