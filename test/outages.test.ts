import { describe, expect, test, vi } from "vitest";
import {
  answers,
  blackHole,
  MINUTE,
  refuses,
  refusesConnection,
  SECOND,
  simulate,
  stalls,
} from "./support/simulation.ts";

const TRACE = { headers: { traceparent: `00-${"a".repeat(32)}-${"b".repeat(16)}-01` } };
const gapsOf = (calls) => calls.slice(1).map((call, index) => call.at - calls[index].at);

describe("retry delays", () => {
  test("grow from 1 s, with jitter", async () => {
    const world = simulate();
    const firstGaps = new Set();
    for (let turn = 0; turn < 20; turn++) {
      world.calls.length = 0;
      world.next = Array(4).fill(refuses(429, "Too many requests per minute"));
      await world.ask();
      const gaps = gapsOf(world.calls);
      for (const [index, gap] of gaps.entries()) expect(Math.abs(gap / (SECOND * 2 ** index) - 1)).toBeLessThan(0.23);
      firstGaps.add(gaps[0]);
    }
    expect(firstGaps.size).toBeGreaterThan(10);
  });

  test("follow a fixed schedule, which is also the limit", async () => {
    const world = simulate({ settings: { retry: { schedule: ["1s", "3s"] } } });
    world.behaviour = refuses(503);
    expect(await world.ask()).toMatchObject({ status: 503, text: '{"error":{"message":"Overloaded"}}' });
    expect(gapsOf(world.calls)).toEqual([1021, 3021]);
  });

  test.for([
    [refuses(429, "Slow down", { "retry-after": "45" }), 45],
    [refuses(429, "Rate limit reached. Please try again in 1m30s."), 90],
    [refuses(503, "系统繁忙，请 20 秒后重试"), 20],
  ])("honour a wait that the provider names (%#)", async ([refusal, seconds]) => {
    const world = simulate();
    world.next = [refusal];
    expect((await world.ask()).status).toBe(200);
    expect(gapsOf(world.calls)[0] / SECOND).toBeCloseTo(seconds, 1);
  });

  test("apply to a transport error that nobody has seen before", async () => {
    const world = simulate();
    world.next = [(call) => call.fail(new Error("gremlins"))];
    expect((await world.ask()).status).toBe(200);
  });

  test.for([
    [401, "Incorrect API key provided"],
    [429, "余额不足或无可用资源包,请充值。"],
    [500, "Unsupported param: tools"],
    [400, "This model's maximum context length is 8192 tokens"],
  ])("never apply to %s %s", async ([status, message]) => {
    const world = simulate();
    world.behaviour = refuses(status, message, { "x-request-id": "r1" });
    const text = JSON.stringify({ error: { message } });
    expect(await world.ask()).toMatchObject({ status, text, headers: { "x-request-id": "r1" }, tookMs: 21 });
    expect(world.calls).toHaveLength(1);
  });

  test("apply to what a user's rule calls transient", async () => {
    const world = simulate({ settings: { error_rules: [{ status: 403, match: "warming up", verdict: "retry" }] } });
    world.next = [refuses(403, "The pool is warming up")];
    expect((await world.ask()).status).toBe(200);
  });
});

describe("an outage", () => {
  const KINDS = [
    ["refused connections", refusesConnection],
    ["503s", refuses(503)],
    ["bare 429s", refuses(429, "Too many requests")],
    ["a black hole", blackHole],
  ];

  describe.for([1, 50])("with %i waiting", (turns) => {
    test.for(KINDS)("of %s for 10 minutes ends within 5 s of the provider's return", async ([, behaviour]) => {
      const world = simulate();
      for (const extraMs of [0, 900, 1700, 2600, 3300, 5100, 8200]) {
        world.behaviour = behaviour;
        const asked = Promise.all(Array.from({ length: turns }, () => world.start()));
        await vi.advanceTimersByTimeAsync(10 * MINUTE + extraMs);
        world.behaviour = answers(300);
        const backAt = Date.now();
        for (const heard of await world.wait(asked)) {
          expect(heard.status).toBe(200);
          expect(heard.at - backAt).toBeLessThan(5 * SECOND);
          expect(heard.interim).toBe(2);
        }
      }
    });
  });

  test("of silence ends as quickly, under a fixed silence limit", async () => {
    const world = simulate({ settings: { stall: { timeout: "3s" } } });
    world.behaviour = stalls;
    const asked = world.start();
    await vi.advanceTimersByTimeAsync(MINUTE);
    world.behaviour = answers(300);
    await world.wait(asked);
    expect(Math.max(...gapsOf(world.calls))).toBeLessThan(4 * SECOND);
  });

  test("is probed by one turn at a time, and the rest come back spread out", async () => {
    const world = simulate();
    world.behaviour = refuses(503);
    const asked = Promise.all(Array.from({ length: 50 }, () => world.start()));
    await vi.advanceTimersByTimeAsync(MINUTE);
    expect(world.calls.length - 50).toBeLessThan(30);
    world.calls.length = 0;
    world.behaviour = answers(300);
    await world.wait(asked);
    expect(world.calls).toHaveLength(50);
    expect(gapsOf(world.calls)[0]).toBeGreaterThanOrEqual(300);
    expect(Math.min(...gapsOf(world.calls))).toBeGreaterThan(5);
  });

  test("does not keep the others waiting behind a probe that is thinking", async () => {
    const world = simulate();
    world.behaviour = refuses(503);
    const asked = Promise.all(Array.from({ length: 20 }, () => world.start()));
    await vi.advanceTimersByTimeAsync(MINUTE);
    world.behaviour = answers(30 * SECOND);
    const backAt = Date.now();
    for (const heard of await world.wait(asked)) expect(heard.at - backAt).toBeLessThan(36 * SECOND);
  });

  test("that outlasts the hold ends with the provider's own error", async () => {
    const world = simulate();
    world.behaviour = refuses(503);
    const heard = await world.ask();
    expect(heard).toMatchObject({ status: 503, text: expect.stringContaining("Overloaded") });
    expect(heard.tookMs / MINUTE).toBeCloseTo(12, 0);
  });

  test("is not held past a cron job's deadline", async () => {
    const facts = { unattended: true };
    const world = simulate({ facts });
    facts.deadlineAt = Date.now() + MINUTE;
    world.behaviour = refusesConnection;
    const heard = await world.ask(TRACE);
    expect(heard.status).toBeGreaterThanOrEqual(500);
    expect(heard.tookMs).toBeGreaterThan(50 * SECOND);
    expect(heard.tookMs).toBeLessThan(58 * SECOND);
  });

  test("is one budget for a run, however often the client asks again", async () => {
    const world = simulate({ settings: { retry: { schedule: ["1s", "3s"] } } });
    world.behaviour = refuses(503);
    for (let tries = 0; tries < 4; tries++) await world.ask(TRACE);
    expect(world.calls).toHaveLength(3 + 3);

    world.next = [answers(SECOND)];
    await world.ask(TRACE);
    world.calls.length = 0;
    await world.ask(TRACE);
    expect(world.calls).toHaveLength(3);
  });
});

describe("with something else to try", () => {
  async function endingOf(options, behaviour) {
    const world = simulate(options);
    world.behaviour = behaviour;
    return { ...(await world.ask(TRACE)), calls: world.calls.length };
  }

  test("a fallback gets the turn after three quick tries, with a neutral 400", async () => {
    const ending = await endingOf({ facts: { candidates: ["p/m", "other/m"] } }, refuses(529));
    expect(ending).toMatchObject({ status: 400, calls: 3 });
    expect(ending.text).not.toMatch(/overload|limit|time|error:/i);
  });

  test.for([
    ["the last candidate", ["other/m", "p/m"], refuses(529)],
    ["a model whose fallbacks are behind the same dead host", ["p/m", "p/small", "sibling/m"], refusesConnection],
  ])("%s holds the turn", async ([, candidates, behaviour]) => {
    const ending = await endingOf({ facts: { candidates } }, behaviour);
    expect(ending.tookMs).toBeGreaterThan(10 * MINUTE);
    expect(ending.status).not.toBe(400);
  });

  test("a fallback whose key was just refused is not counted on", async () => {
    const world = simulate({ facts: { candidates: ["p/m", "p/spare"] } });
    world.next = [refuses(401, "Invalid API key"), ...Array(5).fill(refuses(503))];
    await world.ask({ body: { model: "spare" } });
    expect((await world.ask(TRACE)).status).toBe(200);
  });

  test("a run that the plugin has not described gets the true error, never the 400", async () => {
    expect(await endingOf({ route: { modelsWithFallback: ["m"] } }, refuses(503))).toMatchObject({
      status: 503,
      calls: 3,
    });
  });

  test("a throttled key is handed over, and the next key holds", async () => {
    const world = simulate({ facts: { providersWithSpareKey: ["p"] } });
    world.behaviour = refuses(429, "Slow down");
    const withKey = (authorization) => world.ask({ headers: { ...TRACE.headers, authorization } });
    expect((await withKey("Bearer one")).tookMs).toBeLessThan(5 * SECOND);
    expect((await withKey("Bearer two")).tookMs).toBeGreaterThan(10 * MINUTE);
  });
});

describe("delivery is whole", () => {
  const cutShort = async (call) => {
    await answers(SECOND, Infinity)(call);
    call.fail({ code: "ECONNRESET" });
  };

  test.for([
    ["for an unattended run", { facts: { unattended: true } }],
    ["where drafts cannot be taken back", { facts: { draftsAreFinal: true } }],
    ["for a model that is set to it", { settings: { models: { "p/m": { deliver: "whole" } } } }],
  ])("%s", async ([, options]) => {
    const world = simulate(options);
    world.next = [cutShort];
    expect(await world.ask(TRACE)).toMatchObject({ status: 200, broken: false });
  });

  test("once a run has had its stream broken", async () => {
    const world = simulate();
    world.next = [cutShort, cutShort];
    expect((await world.ask(TRACE)).broken).toBe(true);
    expect(await world.ask(TRACE)).toMatchObject({ status: 200, broken: false });
    world.next = [cutShort];
    expect(await world.ask(TRACE)).toMatchObject({ status: 200, broken: false });
  });
});
