import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { configSchema } from "../../config/schema.ts";
import { classifyError, type ProviderError } from "./classify.ts";
import { RULES } from "./rules/table.ts";

const json = JSON.stringify;

function classify(status: number, body: string, rules: object[] = [], rest: Partial<ProviderError> = {}) {
  const userRules = configSchema.parse({ relay: { error_rules: rules } }).relay.error_rules;
  return classifyError({ status, body, headers: {}, host: "127.0.0.1", ...rest }, userRules, 0);
}

describe("finds the error in", () => {
  const error = { message: "insufficient balance" };
  test.each([
    ["plain text", "insufficient balance"],
    ["an array", json([{ error }])],
    ["unicode escapes", String.raw`{"msg":"\u4f59\u989d\u4e0d\u8db3","success":false}`],
    ["JSON that was cut short", String.raw`{"msg":"\u4f59\u989d\u4e0d\u8db3","da`],
    ["JSON in a string", json({ error: { metadata: { raw: `upstream: ${json({ error: { code: 1113 } })} (end)` } } })],
    ["a status object beside an empty reply", json({ choices: null, base_resp: { status_code: 1008 } })],
    ["a choice", json({ choices: [{ delta: { content: "prompt is too long" }, error }] })],
    ["a page's heading", "<html><h1>Payment Required</h1><p>Or the prompt is too long</p></html>"],
    ["a named event", `: ping\r\n\r\nevent: error\r\ndata: ${json(error)}\r\n\r\ndata: {}\r\n\r\n`],
    [
      "a late chunk",
      `data: ${json({ choices: [] })}\n\n`.repeat(9000).concat(`data: ${json({ error })}\n\ndata: [DONE]`),
    ],
    ["an event of several lines", 'data: {"error":\ndata:  {"code": 1113}}\n\n'],
    ["JSON lines", `${json({ message: { content: "prompt is too long" } })}\n${json({ error: error.message })}\n`],
    ["the end of a large failed response", json({ response: { instructions: "x".repeat(3e6), error } })],
  ])("%s", (_, body) => {
    expect(classify(500, body).class).toBe("billing");
  });

  test("Bedrock's header", () => {
    const headers = { "x-amzn-errortype": "ThrottlingException:http://internal.example/" };
    expect(classify(400, "{}", [], { headers }).class).toBe("rate_limit");
  });

  test("a quota's value", () => {
    const quota = (quotaValue: string) => json({ error: { violations: [{ quotaId: "CallsPerMinute", quotaValue }] } });
    expect([classify(429, quota("0")).verdict, classify(429, quota("10")).verdict]).toEqual(["switch", "retry"]);
  });
});

describe("is not swayed by", () => {
  const echo = "insufficient balance, try again in 3 hours";
  const error = { message: "Gremlins" };
  const failed = { object: "response", error, instructions: echo, metadata: { message: echo } };
  const opening = { response: { tools: [{ error: { description: echo } }] } };
  test.each([
    ["a failed generation", json({ error: { ...error, failed_generation: json({ message: echo }) } })],
    ["a validator's input", json({ detail: [{ msg: "Gremlins", input: { message: echo } }] })],
    ["a Python repr", json({ message: `[{'msg': 'Gremlins', 'input': '${echo}'}]` })],
    ["a parser's raw text", json({ error: `Gremlins: raw='${json({ message: echo })}'` })],
    ["a failed response", json({ type: "response.failed", response: failed })],
    ["reasoning", json({ choices: [{ message: { reasoning_content: echo } }], error })],
    ["earlier events", `data: ${json(opening)}\n\ndata: ${json({ message: echo })}\n\ndata: ${json({ error })}\n\n`],
    ["digits in ids", json({ error: { message: "Gremlins (request id: 1008)" }, request_id: "429", id: 1113 })],
    ["a link", json({ error: { message: "Gremlins, see https://docs.example/insufficient-balance" } })],
  ])("%s", (_, body) => {
    expect(classify(500, body)).toEqual({ verdict: "retry", class: "server_error", rule: "unrecognised" });
  });
});

describe("a user's rule", () => {
  const broke = json({ error: { message: "insufficient balance", code: 77 } });

  test("comes first, and gets a class that fits its verdict", () => {
    expect(classify(429, broke, [{ name: "pool", match: "BALANCE", verdict: "retry" }])).toEqual({
      verdict: "retry",
      class: "rate_limit",
      rule: "pool",
    });
    expect(classify(429, broke, [{ status: 429, verdict: "switch" }]).class).toBe("billing");
    expect(classify(429, broke, [{ status: 429, verdict: "fail" }]).class).toBe("bad_request");
    expect(classify(500, "", [{ status: 500, verdict: "switch" }]).class).toBe("model_unavailable");
  });

  test("needs all of its conditions, and is named by its place if it has no name", () => {
    const rules = [
      { status: 400, match: "balance", verdict: "fail" },
      { status: 429, match: "gremlins", verdict: "fail" },
      { status: [429, 500], host: "Pool.example", verdict: "retry" },
    ];
    const ruleFor = (host: string) => classify(429, broke, rules, { host }).rule;
    expect(["pool.example", "api.pool.example", "carpool.example"].map(ruleFor)).toEqual([
      "error_rules[2]",
      "error_rules[2]",
      "billing",
    ]);
  });

  test("matches an embedded status, decoded text and raw JSON, but no echo", () => {
    const verdict = (body: string, rule: object) => classify(200, body, [{ ...rule, verdict: "fail" }]).verdict;
    expect(verdict(json({ error: { code: 502 } }), { status: 502 })).toBe("fail");
    expect(verdict(String.raw`{"error":"\u7ef4\u62a4"}`, { match: "维护" })).toBe("fail");
    expect(verdict(broke, { match: '"code":77' })).toBe("fail");
    expect(verdict(json({ error: "Oops", input: "gremlins" }), { match: "gremlins" })).toBe("retry");
  });

  test("keeps a wait only if it can be held", () => {
    const rules = [{ status: [403, 429], verdict: "retry" }];
    expect(classify(403, "Try again in 5s", rules).waitMs).toBe(5000);
    expect(classify(429, "Try again in 5h", rules)).toEqual({
      verdict: "retry",
      class: "rate_limit",
      rule: "error_rules[0]",
    });
  });
});

describe("any body", () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.json(),
    fc.constantFrom("{", '"', "\\", "\n", "data: ", "<h1>", "try again in ", "9", "秒后", "limit ", '{"error":'),
  );
  const text = fc.array(piece).map((pieces) => pieces.join(""));
  const headers = fc.dictionary(fc.constantFrom("retry-after", "retry-after-ms", "date", "x-ratelimit-reset"), text);
  const names = [...RULES.map((rule) => rule.name), "unrecognised", "long_wait"];

  test("gets a known rule, and no wait that cannot be held", () => {
    const property = fc.property(fc.integer({ min: 200, max: 599 }), text, headers, (status, body, headers) => {
      const { rule, verdict, waitMs = 0 } = classify(status, body, [], { headers });
      expect(names).toContain(rule);
      expect(waitMs).toBeGreaterThanOrEqual(0);
      expect(waitMs).toBeLessThanOrEqual(verdict === "retry" ? 600_000 : Number.MAX_VALUE);
    });
    return fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("of 2 MB is classified in bounded time", () => {
    const property = fc.property(text, fc.boolean(), (unit, wrap) => {
      const body = "".padEnd(2e6, unit);
      const startMs = performance.now();
      classify(500, wrap ? json({ error: body }) : body);
      // Far above the real cost, and far below anything quadratic.
      expect(performance.now() - startMs).toBeLessThan(3000);
    });
    const examples = ["[", "1", "\\", "<h1", "data:\n", '{"a":'].map((unit): [string, boolean] => [unit, false]);
    return fc.assert(property, { seed: 1, numRuns: 30, examples });
  });
});
