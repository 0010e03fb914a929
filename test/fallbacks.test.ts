import { describe, expect, test, vi } from "vitest";
import { parseConfig } from "../src/config/load.ts";
import { tokensOf } from "../src/journal/event.ts";
import { checkedRelay, KEY } from "./support/checked-relay.ts";
import { answers, MINUTE, refuses as refusesCall, SECOND, simulate, stalls } from "./support/simulation.ts";

const SOUND = { text: "The answer." };
const refuses = (status, message, headers) => (exchange) => exchange.refuse(status, "error", message, headers);
const [THROTTLED, BAD_KEY, DOWN] = [refuses(429, "Rate limit reached"), refuses(401, "Invalid API key"), "status-503"];
const strategy = (...fallbacks) =>
  `relay: { retry: { schedule: [1ms, 1ms, 1ms, 1ms, 1ms, 1ms] } }\nmodel_strategy: { primary: m, fallbacks: [${fallbacks}] }`;
const CHAIN = strategy(
  '{ model: b, condition: "retries >= 3 || status == 429" }',
  '{ model: c, condition: "retries >= 5" }',
);
const play =
  (behaviours) =>
  ({ model }, earlier) =>
    [behaviours[model]].flat().at(earlier) ?? [behaviours[model]].flat().at(-1) ?? SOUND;

test.for([
  ["a throttle, at once", { m: THROTTLED }, "mb"],
  ["an outage, after three tries", { m: DOWN }, "mmmb"],
  ["an outage of two models", { m: DOWN, b: DOWN }, "mmmbbc"],
  ["a fallback that refuses its key, by going back", { m: [THROTTLED, SOUND], b: BAD_KEY }, "mbm"],
  [
    "a fallback that refuses the request, by going on",
    { m: DOWN, b: refuses(400, "max_tokens is too large") },
    "mmmbmc",
  ],
])("conditions serve %s", async ([, behaviours, models]) => {
  const relay = await checkedRelay(play(behaviours), { config: CHAIN });
  expect([(await relay.ask()).reply?.text, relay.models().join("")]).toEqual([SOUND.text, models]);
});

test.for([
  ["no condition holds", CHAIN, BAD_KEY, 401, "m"],
  ["the fallback fails too", strategy("b"), BAD_KEY, 401, "mb"],
  ["the request is at fault", strategy("b"), refuses(400, "maximum context length exceeded"), 400, "m"],
])("the client gets its own model's error when %s", async ([, config, failure, status, models]) => {
  const relay = await checkedRelay(play({ m: failure, b: refuses(402, "Insufficient balance") }), { config });
  expect([(await relay.ask()).status, relay.models().join("")]).toEqual([status, models]);
});

test("a strategy leaves other models alone", async () => {
  const relay = await checkedRelay(play({ x: [THROTTLED, SOUND] }), { config: CHAIN });
  await relay.ask({ model: "x" });
  expect(relay.models()).toEqual(["x", "x"]);
});

test("the requested model is not asked again before the wait that it named", async () => {
  const config = "model_strategy: { fallbacks: [{ model: b, condition: status == 429 }] }";
  const relay = await checkedRelay(
    play({ m: [refuses(429, "Slow down", { "retry-after": "1" }), SOUND], b: BAD_KEY }),
    { config },
  );
  await relay.ask();
  const [first, , again] = relay.provider.exchanges;
  expect(again.at - first.at).toBeGreaterThan(950);
});

test("each upstream gets its own key", async () => {
  vi.stubEnv("SPARE_KEY", "spare");
  const config = strategy(
    "b",
    "{ model: c, base_url: OTHER }",
    "{ model: d, base_url: OTHER, api_key_env: SPARE_KEY }",
  );
  const relay = await checkedRelay(play({ m: BAD_KEY, b: BAD_KEY, c: BAD_KEY }), { config });
  expect((await relay.ask({ headers: { "x-api-key": "also-the-clients" } })).reply.text).toBe(SOUND.text);
  const keys = ({ exchanges }) => exchanges.map(({ headers }) => [headers.authorization, headers["x-api-key"]]);
  expect(keys(relay.provider)).toEqual(Array(2).fill([KEY, "also-the-clients"]));
  expect(keys(relay.other)).toEqual([
    [undefined, undefined],
    ["Bearer spare", undefined],
  ]);
});

test("a key goes only to a provider that its fallback names", async () => {
  vi.stubEnv("SPARE_KEY", "spare");
  const relay = await checkedRelay(play({ m: BAD_KEY }), {
    config:
      "model_strategy: { fallbacks: [{ model: b, api_key_env: SPARE_KEY }, { model: p/c, api_key_env: SPARE_KEY }] }",
  });
  await relay.openClawRun({ candidates: ["other/m"] })("other/m");
  expect([relay.other.exchanges.map(({ model }) => model), relay.models()]).toEqual([["m"], ["c"]]);
});

test("after a hand-over, a fallback is not looked for at the next provider", async () => {
  const relay = await checkedRelay(play({ m: BAD_KEY, far: BAD_KEY }), { config: strategy("other/far", "b") });
  const send = relay.openClawRun({ candidates: ["p/m", "other/far"] });
  await send();
  await send("other/far");
  expect(relay.other.exchanges.map(({ model }) => model)).toEqual(["far"]);
});

test.for([
  ["{ model: b, base_url: OTHER, api_key_env: UNSET_KEY }", "key_not_set:UNSET_KEY"],
  ["{ model: b, api: messages }", "no_hand_over"],
])("the journal says once why %s is skipped", async ([fallback, reason]) => {
  const relay = await checkedRelay(play({ m: [DOWN, DOWN, DOWN, SOUND] }), { config: strategy(fallback) });
  await relay.ask();
  const skips = (await relay.events()).filter(({ detail }) => detail.code === reason);
  expect([skips.length, relay.models().join(""), relay.other.exchanges]).toEqual([1, "mmmm", []]);
});

test("a fallback's redirect does not lead the client, with its key, to another host", async () => {
  const moved = (exchange) => exchange.respond(307, {}, { location: "http://127.0.0.1:1/elsewhere" });
  const relay = await checkedRelay(play({ m: BAD_KEY, b: moved }), {
    config: strategy("{ model: b, base_url: OTHER }"),
  });
  expect((await relay.ask()).status).toBe(401);
});

test("a fallback's refusal in mid-stream is not shown as the client's own", async () => {
  const broke = async (exchange) => {
    await exchange.answerPartly({ text: "A long answer, in several pieces." });
    exchange.response.end(exchange.wire.errorFrame("insufficient_quota", "Insufficient balance"));
  };
  const heard = await (await checkedRelay(play({ m: BAD_KEY, b: broke }), { config: strategy("b") })).ask();
  expect([heard.broken, /balance|credit|quota/i.test(heard.text)]).toEqual([true, false]);
});

test("a fallback with another provider is OpenClaw's to call, and those before it are skipped", async () => {
  const relay = await checkedRelay(play({ m: THROTTLED }), {
    config: strategy("{ model: far, condition: status == 429 }"),
  });
  const send = relay.openClawRun({ candidates: ["p/m", "p/near", "other/far"] });
  const heard = [await send(), await send("p/near"), await send("other/far", { protocol: "messages" })];
  expect([heard.map(({ status }) => status), relay.models()]).toEqual([[400, 400, 200], ["m"]]);
});

test("it is not handed over if OpenClaw's list lacks it", async () => {
  const config = strategy("{ model: other/far, condition: status == 429 }");
  const relay = await checkedRelay(play({ m: [THROTTLED, SOUND] }), { config });
  expect([(await relay.openClawRun()()).status, relay.other.exchanges]).toEqual([200, []]);
});

describe("on a fake clock", () => {
  const modelOf = ({ request }) => JSON.parse(request.body).model;
  function withFallbacks(fallbacks, behaviours, options) {
    const world = simulate({ ...options, others: { model_strategy: { fallbacks } } });
    world.behaviour = (call) => behaviours[modelOf(call)](call);
    return Object.assign(world, { models: () => world.calls.map(modelOf).join("") });
  }
  const spent = ({ events }) => events.reduce((sum, { detail }) => sum + tokensOf(detail), 0);

  test("fallbacks that stall do not pass the turn between them for ever", async () => {
    const world = withFallbacks(["b", "c"], { m: refusesCall(503), b: stalls, c: stalls });
    const { status, tookMs } = await world.ask();
    expect([status, tookMs < 13 * MINUTE]).toEqual([503, true]);
  });

  test.for([
    ["is down", refusesCall(503)],
    ["names a long wait", refusesCall(429, "Slow down", { "retry-after": "300" })],
  ])("while a fallback %s, the answer comes within 5 s of the requested model's return", async ([, b]) => {
    const behaviours = { m: refusesCall(503), b };
    const world = withFallbacks(["b"], behaviours);
    setTimeout(() => Object.assign(behaviours, { m: answers(0) }), 100 * SECOND);
    expect((await world.ask()).tookMs).toBeLessThan(105 * SECOND);
  });

  test("a wait that is longer than the hold is not ignored on the way back", async () => {
    const m = refusesCall(429, "Slow down", { "retry-after": "900" });
    const world = withFallbacks(["b"], { m, b: refusesCall(401, "Invalid API key") });
    expect([(await world.ask()).status, world.models()]).toEqual([429, "mb"]);
  });

  test("OpenClaw gets its throttle for the next key, which does not start the fallbacks over", async () => {
    const facts = { runId: "r", candidates: ["p/m"], providersWithSpareKey: ["p"] };
    const behaviours = { m: refusesCall(429, "Slow down"), b: refusesCall(503) };
    const world = withFallbacks([{ model: "b", condition: "status == 429" }], behaviours, { facts });
    const withKey = (authorization) => ({ headers: { authorization, traceparent: `00-${"a".repeat(32)}-1-01` } });
    expect((await world.ask(withKey("first"))).status).toBe(429);
    world.calls.length = 0;
    world.next.push(behaviours.m, answers(0));
    expect([(await world.ask(withKey("second"))).status, world.models()]).toEqual([200, "mm"]);
  });

  test("the output of an attempt that loses a race is counted, and its input once", async () => {
    const world = simulate({ settings: { deliver: "whole" } });
    world.next.push(answers(SECOND, Infinity));
    await world.ask();
    const [race, drop] = world.events;
    expect([race.detail.estimatedTokens > 0, drop.detail.tokens]).toMatchObject([true, { input: 0, estimated: true }]);
    expect(world.events.at(-1).detail.totalTokens).toBe(spent(world));
  });
});

describe("tokens", () => {
  const counted = async (relay) =>
    (await relay.events()).filter(({ detail }) => detail.tokens).map(({ attempt }) => attempt);

  test("of a shown reply and of its witness are each counted once", async () => {
    const relay = await checkedRelay(() => (exchange) => exchange.answer(SOUND, false));
    await relay.ask();
    expect((await counted(relay)).sort()).toEqual([1, 2]);
  });

  test("of an attempt that the client left are counted", async () => {
    const relay = await checkedRelay(() => (exchange) => exchange.answerPartly({ text: "A long answer, in pieces." }));
    const hangUp = new AbortController();
    await relay.ask({ signal: hangUp.signal, onText: () => hangUp.abort() });
    await vi.waitFor(async () => expect(await relay.actions()).toEqual(["cancel"]));
    expect(await counted(relay)).toEqual([1]);
  });
});

test.for([
  ["retrys >= 3", /Unknown variable: retrys/],
  ["retries >= ", /Unexpected/],
  ["retries + 1", /not true or false/],
  ["status == '429'", /no such overload/],
  ["error.matches('(a+)+$')", /matches\(\) is not allowed/],
])("the condition %s is refused with its line", ([condition, message]) => {
  const text = `model_strategy:\n  fallbacks:\n    - model: b\n      condition: "${condition}"`;
  expect(() => parseConfig(text, "config.yaml")).toThrow(/^config.yaml:4: /);
  expect(() => parseConfig(text, "config.yaml")).toThrow(message);
});
