import { expect, it } from "vitest";
import { ask } from "./ask.ts";
import { startProvider } from "./provider.ts";
import { SCENARIOS } from "./scenarios.ts";

const named = (name) => SCENARIOS.find((scenario) => scenario.name === name);

it.for(["empty-reply", "bad-arguments", "no-finish-reason"])(
  "fails %s if the faulty reply gets through",
  async (name) => {
    const { script, run } = named(name);
    await using provider = await startProvider(script);
    const direct = { provider, ask: (question) => ask(provider.origin, question) };
    await expect(run(direct)).rejects.toThrow("did not get the sound reply");
  },
);

it("fails the hang-up, and does not wait for ever, if the request never reaches the provider", async () => {
  const broken = { provider: { exchanges: [] }, ask: () => Promise.reject(new Error("refused")) };
  await expect(named("hang-up-cancels").run(broken)).rejects.toThrow("never reached the provider");
});
