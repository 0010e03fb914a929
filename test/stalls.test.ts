import { describe, expect, test } from "vitest";
import { answers, MINUTE, refuses, SECOND, simulate, stalls } from "./support/simulation.ts";

const REASONING = { body: { reasoning_effort: "high" } };
const SOUND = { status: 200, broken: false, text: expect.stringContaining("[DONE]") };

describe("a stalled cloud request", () => {
  test.for([0.5, 2, 5])("is answered within 15 s when the model starts in %s s", async (seconds) => {
    const world = simulate();
    world.behaviour = answers(seconds * SECOND);
    await world.warmUp();
    world.next = [stalls];
    const heard = await world.ask();
    expect(heard).toMatchObject(SOUND);
    expect(heard.tookMs).toBeLessThan(15 * SECOND);
    expect(world.actions()).toEqual(["race", "drop", "answer"]);
    expect(world.events[0].detail.estimatedTokens).toBeGreaterThan(0);
    expect(world.calls[0].aborted).toBe(true);
  });

  test.for([true, false])("is answered within 60 s while the pace is unknown (stream: %s)", async (stream) => {
    const world = simulate();
    world.next = [stalls];
    const heard = await world.ask({ stream });
    expect(heard).toMatchObject(SOUND);
    expect(heard.tookMs).toBeLessThan(60 * SECOND);
  });

  test("is raced again when the rival stalls too", async () => {
    const world = simulate();
    await world.warmUp();
    world.next = [stalls, stalls];
    expect((await world.ask()).tookMs).toBeLessThan(15 * SECOND);
    expect(world.calls).toHaveLength(3);
  });

  test("in mid-text is replaced unseen in whole delivery", async () => {
    const world = simulate({ settings: { deliver: "whole" } });
    await world.warmUp();
    world.next = [answers(SECOND, Infinity, { text: "Never to be seen." })];
    const heard = await world.ask();
    expect(heard).toMatchObject(SOUND);
    expect(heard.text).not.toContain("Never");
    expect(heard.tookMs).toBeLessThan(15 * SECOND);
  });

  test("in mid-text breaks a live stream once a rival has shown that the model is not just slow", async () => {
    const world = simulate();
    await world.warmUp();
    world.next = [answers(SECOND, Infinity, { text: "Shown at first." })];
    const heard = await world.ask();
    expect(heard).toMatchObject({ broken: true, text: expect.stringContaining("went silent") });
    expect(heard.text).not.toContain("A sound");
    expect(heard.tookMs).toBeLessThan(15 * SECOND);
  });

  test("is still answered within 60 s once the budget for races is spent", async () => {
    const world = simulate();
    await world.warmUp();
    for (let turn = 0; turn < 9; turn++) {
      world.next = [stalls];
      expect((await world.ask()).tookMs).toBeLessThan((turn < 5 ? 15 : 60) * SECOND);
    }
  });

  test("is given up when the hold is over", async () => {
    const world = simulate();
    world.behaviour = stalls;
    const heard = await world.ask();
    expect(heard.status).toBe(504);
    expect(heard.tookMs).toBeGreaterThan(10 * MINUTE);
    expect(heard.tookMs).toBeLessThan(30 * MINUTE);
    expect(world.calls.every((call) => call.aborted)).toBe(true);
  });
});

describe("slow is not dead", () => {
  test.for([
    { reasoning_effort: "high" },
    { reasoning: { effort: "low" } },
    { thinking: { type: "enabled" } },
    { enable_thinking: true },
    { model: "deepseek-reasoner" },
  ])("%o is not raced before 120 s", async (body) => {
    const world = simulate();
    world.behaviour = answers(119 * SECOND);
    expect(await world.ask({ body })).toMatchObject(SOUND);
    expect(world.calls).toHaveLength(1);
  });

  test("a pace learned without reasoning is not applied to a reasoning request", async () => {
    const world = simulate();
    await world.warmUp();
    world.behaviour = answers(100 * SECOND);
    await world.ask(REASONING);
    expect(world.calls).toHaveLength(1);
  });

  describe.for(["live", "whole"])("in %s delivery", (deliver) => {
    test.for([
      ["before its first word", answers(3 * MINUTE), {}],
      ["before its first word, when asked to reason", answers(3 * MINUTE), REASONING],
      ["after its first word", answers(SECOND, 3 * MINUTE), {}],
      ["after its first word, when asked to reason", answers(SECOND, 3 * MINUTE), REASONING],
    ])("a model that is silent for 3 minutes %s is never cut off", async ([, behaviour, question]) => {
      const world = simulate({ settings: { deliver } });
      await world.warmUp(question);
      world.behaviour = behaviour;
      const heard = await world.ask(question);
      expect(heard).toMatchObject(SOUND);
      expect(world.events.at(-1)).toMatchObject({ action: "answer", attempt: 1 });
      expect(world.calls.length).toBeLessThanOrEqual(6);
    });
  });

  test("a shown reply that pauses after a sentence, as before a long tool call, is not raced", async () => {
    const world = simulate();
    await world.warmUp();
    world.next = [answers(SECOND, MINUTE, { text: "Writing.", call: { name: "read", argumentsText: "{}" } })];
    expect(await world.ask()).toMatchObject(SOUND);
    expect(world.calls).toHaveLength(1);
  });

  test("a limit on concurrent requests that refuses the rival does not end the thinker", async () => {
    const world = simulate();
    world.next = [answers(3 * MINUTE)];
    world.behaviour = refuses(429, "Too many concurrent requests");
    expect(await world.ask()).toMatchObject(SOUND);
    expect(world.calls.length).toBeLessThan(12);
  });

  test.for(["http://127.0.0.1:11434/v1", "http://192.168.1.20:8000/v1", "http://gpu-box:8000/v1"])(
    "the local server %s is never raced",
    async (upstream) => {
      const world = simulate({ upstream });
      await world.warmUp();
      world.behaviour = answers(9 * MINUTE);
      expect(await world.ask()).toMatchObject(SOUND);
      expect(world.calls).toHaveLength(1);
    },
  );

  test("a stalled local server is asked again, but not before the user's own timeout", async () => {
    const world = simulate({ upstream: "http://127.0.0.1:1/v1", route: { patienceMs: 8 * MINUTE } });
    world.next = [stalls];
    expect(await world.ask()).toMatchObject(SOUND);
    expect((world.calls[1].at - world.calls[0].at) / MINUTE).toBeCloseTo(8, 1);
  });

  test("a request whose server-side tools may write is never sent twice", async () => {
    const world = simulate();
    const body = { tools: [{ type: "mcp", server_url: "https://tools.example" }] };
    for (const fault of [stalls, refuses(500), answers(SECOND, Infinity)]) {
      world.calls.length = 0;
      world.next = [fault];
      expect(await world.ask({ body })).not.toMatchObject(SOUND);
      expect(world.calls).toHaveLength(1);
    }
    world.next = [refuses(429)];
    expect((await world.ask({ body })).headers["x-should-retry"]).toBeUndefined();
  });
});

test("races stay near 5% of requests when a tenth of them are slow", async () => {
  const world = simulate();
  const requests = 400;
  for (let turn = 0; turn < requests; turn++) {
    world.next = [answers(turn % 11 === 10 ? 20 * SECOND : 200)];
    await world.ask();
  }
  const races = world.actions().filter((action) => action === "race").length;
  expect(races).toBeGreaterThan(0.03 * requests);
  expect(races).toBeLessThanOrEqual(0.05 * requests + 5);
});
