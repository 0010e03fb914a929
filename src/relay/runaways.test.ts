import { describe, expect, test } from "vitest";
import { writeRoutes } from "../config/routes.ts";
import { ask, READ_TOOL } from "../drill/ask.ts";
import { inOrder } from "../drill/provider.ts";
import { startRig } from "../drill/rig.ts";
import { WIRES } from "../drill/wire/wires.ts";
import { PROTOCOLS } from "../protocols/protocols.ts";

const CALL = { name: "read", argumentsText: '{"path": "a", "lines": 5}' };
const CONTEXT = { role: "user", content: "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\nThe time is noon." };

describe.concurrent.for(PROTOCOLS.map(({ name }) => name))("%s", (protocol) => {
  const wire = WIRES[protocol];
  const key = protocol === "responses" ? "input" : "messages";
  const questionAfter = (results, ...more) => {
    const body = results.reduce(
      (request, result) => wire.withExchange(request, CALL, result),
      wire.request("Go", [READ_TOOL]),
    );
    return { protocol, model: "m", body: { ...body, [key]: [...body[key], ...more] } };
  };
  const failures = (count) => Array(count).fill("Error: ENOENT: no such file");

  test("the same failing call is stopped at its seventh try, with the reason", async () => {
    await using rig = await startRig(inOrder({ call: CALL }));
    expect((await rig.ask(questionAfter(failures(5), CONTEXT))).status).toBe(200);
    expect(await rig.ask(questionAfter(failures(6), CONTEXT))).toMatchObject({
      status: 400,
      text: expect.stringContaining("same tool call"),
    });
    expect(rig.provider.exchanges).toHaveLength(2);
  });

  test("a model that gives up by itself is heard, and so is a user who asks again", async () => {
    await using rig = await startRig(inOrder({ text: "The file is missing." }, { call: CALL }));
    expect((await rig.ask(questionAfter(failures(9)))).status).toBe(200);
    expect((await rig.ask(questionAfter(failures(9), { role: "user", content: "Try once more" }))).status).toBe(200);
  });

  test("an empty reply after a tool's result is no fault", async () => {
    await using rig = await startRig(inOrder({}));
    for (const question of [questionAfter(["Sent."]), questionAfter(["Sent."], CONTEXT)]) {
      expect((await rig.ask(question)).text).toBe(rig.provider.exchanges.at(-1).answered);
    }
    expect(rig.provider.exchanges).toHaveLength(2);
  });

  test("unclosed reasoning after a tool's result still is one", async () => {
    await using rig = await startRig(inOrder("unclosed-think", { text: "Done." }), { deliver: "whole" });
    expect((await rig.ask(questionAfter(["Sent."]))).text).toBe(rig.provider.exchanges[1].answered);
  });

  test("endless text gets one more try, and then OpenClaw's own retries cost nothing", async () => {
    await using rig = await startRig(inOrder("endless-repetition"));
    const question = { protocol, model: "m", headers: { traceparent: `00-${"1".repeat(32)}-${"2".repeat(16)}-01` } };
    writeRoutes(rig.home, [{ id: "p", provider: "p", upstream: rig.provider.origin }]);
    const asOpenClaw = () => ask(`${rig.origin}/r/p`, question);
    const reason = expect.stringContaining("kept repeating the same text");
    expect(await asOpenClaw()).toMatchObject({ broken: true, text: reason });
    for (const _ of [1, 2]) expect(await asOpenClaw()).toMatchObject({ status: 400, text: reason });
    expect(rig.provider.exchanges.map(({ cancelled }) => cancelled)).toEqual([true, true]);
  });
});
