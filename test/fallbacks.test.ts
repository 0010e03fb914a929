import { expect, test, vi } from "vitest";
import { parseConfig } from "../src/config/load.ts";
import { checkedRelay, KEY } from "./support/checked-relay.ts";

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
  ["the fallback fails too", strategy("b"), BAD_KEY, 401, "mbm"],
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
