import { expect, test } from "vitest";
import { classifyError, type ProviderError } from "./classify.ts";

const NOW_MS = Date.parse("2030-03-04T10:00:00Z");

function classify(headers: ProviderError["headers"], error: object = {}, status = 429) {
  return classifyError({ status, headers, body: JSON.stringify({ error }), host: "127.0.0.1" }, [], NOW_MS);
}

test.each<[ProviderError["headers"], number | undefined]>([
  [{ "retry-after": "7" }, 7000],
  [{ "Retry-After": ["0.25", "9"] }, 250],
  [{ "retry-after": "0" }, 0],
  [{ "retry-after": "Mon, 04 Mar 2030 10:00:40 GMT" }, 40_000],
  [{ "retry-after": "Mon, 04 Mar 2030 09:00:00 GMT" }, 0],
  [{ "retry-after": "Mon, 04 Mar 2030 12:00:05 GMT", date: "Mon, 04 Mar 2030 12:00:00 GMT" }, 5000],
  [{ "retry-after": "2", "retry-after-ms": "1200" }, 1200],
  [{ "retry-after": "-1" }, undefined],
  [{ "retry-after": "soon" }, undefined],
  [{ "x-ratelimit-remaining-requests": "12", "x-ratelimit-reset-requests": "3h" }, undefined],
  [
    {
      "x-ratelimit-remaining-requests": "12",
      "x-ratelimit-reset-requests": "3h",
      "x-ratelimit-remaining-tokens": "0",
      "x-ratelimit-reset-tokens": "1m2.5s",
    },
    62_500,
  ],
  [{ "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(NOW_MS / 1000 + 15) }, 15_000],
  [{ "anthropic-ratelimit-tokens-remaining": "0", "anthropic-ratelimit-tokens-reset": "2030-03-04T10:00:09Z" }, 9000],
  [
    { "anthropic-ratelimit-unified-status": "rejected", "anthropic-ratelimit-unified-reset": `${NOW_MS / 1000 + 99}` },
    99_000,
  ],
])("headers %j name a wait of %s ms", (headers, waitMs) => {
  expect(classify(headers).waitMs).toBe(waitMs);
});

test.each<[string, number | undefined]>([
  ["Try again in 1m30s.", 90_000],
  ["Try again in 20ms.", 20],
  ["Retry after 6 seconds", 6000],
  ["Retry in 1.2345678s", 1235],
  ["Wait 2 minutes and 5 seconds", 125_000],
  ["Try again in a minute", 60_000],
  ["It resets in 1hr 2min", 3_720_000],
  ["It will reset at 2030-03-04 18:03:00 +0800 CST", 180_000],
  ["upstream said retry-after: 4", 4000],
  ["请 30 秒后重试", 30_000],
  ["请在2分钟后再试", 120_000],
  ["请于1分30秒后重新发起请求", 90_000],
  ["请一分钟后再试", 60_000],
  ["将在 2030-03-04 18:01:00 UTC+8 重置", 60_000],
  ["It will reset at 2030-03-04 18:03:00", undefined],
  ["Only 3 calls in 20 minutes", undefined],
  ["20分钟内最多请求3次", undefined],
  ["Try again in 3 steps", undefined],
])("%s names a wait of %s ms", (message, waitMs) => {
  expect(classify({}, { message }).waitMs).toBe(waitMs);
});

test.each<[object, number]>([
  [{ details: [{ retryDelay: "17s" }] }, 17_000],
  [{ resets_in_seconds: 45 }, 45_000],
  [{ metadata: { headers: { "X-RateLimit-Remaining": "0", "X-RateLimit-Reset": String(NOW_MS + 3000) } } }, 3000],
])("the fields %j name a wait of %s ms", (error, waitMs) => {
  expect(classify({}, error).waitMs).toBe(waitMs);
});

test("a header outranks the body", () => {
  expect(classify({ "retry-after": "3" }, { message: "Try again in 9s" }).waitMs).toBe(3000);
});

test("a spent limit says nothing about a server error", () => {
  expect(classify({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": "3h" }, {}, 500).verdict).toBe("retry");
});

test("ten minutes is the longest wait that is held", () => {
  expect(classify({ "retry-after": "600" }).verdict).toBe("retry");
  expect(classify({ "retry-after": "601" })).toEqual({
    verdict: "switch",
    class: "quota",
    rule: "long_wait",
    waitMs: 601_000,
  });
  expect(classify({ "retry-after": "601" }, {}, 503)).toMatchObject({ verdict: "switch", class: "model_unavailable" });
  expect(classify({ "retry-after": "601" }, {}, 400).verdict).toBe("fail");
});
