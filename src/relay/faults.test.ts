import { describe, expect, test } from "vitest";
import { FAULTS } from "../drill/faults.ts";
import { inOrder } from "../drill/provider.ts";
import { startRig } from "../drill/rig.ts";
import { PROTOCOLS } from "../protocols/protocols.ts";

const ANSWER = {
  reasoning: "先看文件。",
  text: "It says: 买牛奶 🥛.",
  call: { name: "read", argumentsText: '{"path":"b"}' },
};
const QUICK = { retry: { schedule: ["10ms", "10ms"] }, stall: { timeout: "1s" } };
const NAMES = Object.keys(FAULTS);
/** Faults that come after text or reasoning has been shown. */
const SHOWN_IN_LIVE = /-in-text|reasoning-only|no-finish-reason|endless-repetition/;

describe.concurrent.for(PROTOCOLS.map(({ name }) => name))("%s", (protocol) => {
  describe.for([true, false])("stream: %s", (stream) => {
    test.for(["live", "whole"])("a sound reply passes byte for byte in %s delivery", async (deliver) => {
      await using rig = await startRig(inOrder(ANSWER), { deliver });
      const heard = await rig.ask({ protocol, model: "m", stream });
      expect(heard).toMatchObject({ status: 200, broken: false, text: rig.provider.exchanges[0].answered });
      expect(rig.provider.exchanges).toHaveLength(1);
    });

    test.for(NAMES)("whole delivery hides %s", async (fault) => {
      await using rig = await startRig(inOrder(fault, ANSWER), { ...QUICK, deliver: "whole" });
      const heard = await rig.ask({ protocol, model: "m", stream });
      const [first, second] = rig.provider.exchanges;
      expect(heard).toMatchObject({ status: 200, broken: false, text: second.answered });
      expect(second.text).toBe(first.text);
      expect(await rig.events()).toMatchObject([
        { action: "retry", attempt: 1, ...(stream && { class: FAULTS[fault].class }) },
        { action: "answer", attempt: 2 },
      ]);
    });
  });

  test.for(NAMES)("live delivery hides %s, or breaks the stream with an error", async (fault) => {
    await using rig = await startRig(inOrder(fault, ANSWER), QUICK);
    const heard = await rig.ask({ protocol, model: "m" });
    if (heard.broken) {
      expect(fault).toMatch(new RegExp(`${SHOWN_IN_LIVE.source}|call-as-text`));
      expect(heard.text.trim().split("\n").at(-1)).toMatch(/"error":.*clawmend/);
      expect(heard.text).not.toMatch(/\[DONE\]|message_stop|response\.completed|"done":true|tool_ca/);
    } else {
      expect(fault).not.toMatch(SHOWN_IN_LIVE);
      expect(heard).toMatchObject({ status: 200, text: rig.provider.exchanges[1].answered });
    }
  });

  test.for(NAMES)("%s on every attempt ends in an error status", async (fault) => {
    const settings = { retry: { schedule: ["10ms"] }, stall: { timeout: "1s" }, deliver: "whole" };
    await using rig = await startRig(inOrder(ANSWER, fault), settings);
    await rig.ask({ protocol, model: "m" });
    const heard = await rig.ask({ protocol, model: "m" });
    expect(heard.status).toBeGreaterThanOrEqual(400);
    expect(heard.headers["x-should-retry"]).toBe("false");
    expect(rig.provider.exchanges).toHaveLength(3);
  });
});
