import { describe, expect, test } from "vitest";
import { classifyError } from "../classify.ts";
import { RULES } from "./table.ts";

type Case = [status: number, message: string, code?: string | number];

const CASES: Record<string, [verdict: string, errorClass: string, ...cases: Case[]]> = {
  bad_generation: [
    "retry",
    "bad_generation",
    [400, "The call could not be made", "tool_use_failed"],
    [500, "error parsing tool call: stray brace"],
  ],
  request_over_limit: [
    "fail",
    "overflow",
    [413, "Too big on tokens per minute (TPM): Limit 7000, Requested 9100", "rate_limit_exceeded"],
    [429, "TPM: Limit 20,000, Requested 20,001"],
  ],
  overflow: [
    "fail",
    "overflow",
    [400, "No room", "context_length_exceeded"],
    [500, "your 9000 tokens exceed the context of this slot"],
    [200, "本次输入内容过长"],
    [200, "refused", "1261"],
  ],
  content_policy: [
    "fail",
    "content_policy",
    [400, "Reword it and retry", "content_filter"],
    [403, "The input was flagged"],
    [500, "reply withheld (1027)"],
    [200, "回答涉及敏感话题"],
  ],
  invalid_field: [
    "fail",
    "bad_request",
    [400, "Invalid schema for function 'set_concurrency_limit'"],
    [422, "tools[2].name: 'daily_quota_report' is taken"],
  ],
  zero_quota: ["switch", "quota", [429, "Requests per minute, limit: 0. Retry in 9s"]],
  billing: [
    "switch",
    "billing",
    [400, "The balance is too low for this call"],
    [429, "分组繁忙，请稍后再试", "billing_not_active"],
    [500, "declined (1008)"],
    [429, "declined", "1113"],
    [200, "账户已欠费"],
  ],
  daily_window_reopens: ["retry", "rate_limit", [429, "Out of tokens per day (TPD). Try again in 41s"]],
  long_window_quota: [
    "switch",
    "quota",
    [429, "Out of tokens per day (TPD). Try again in 5m"],
    [429, "RequestsPerMinute and RequestsPerDay are spent. Retry in 20s"],
    [429, "Slow down", "org_weekly_rate_limited"],
    [429, "week allocated quota exceeded"],
    [429, "今日调用次数已满"],
  ],
  short_window: [
    "retry",
    "rate_limit",
    [429, "You exceeded your current quota of InputTokensPerMinute; see billing"],
    [429, "TPM: Limit 7000, Used 6500, Requested 900"],
    [429, "The prompt tokens exceed your allowance per minute"],
    [400, "并发数已满"],
  ],
  dashscope_throttle: [
    "retry",
    "rate_limit",
    [429, "Allocated quota exceeded", "insufficient_quota"],
    [429, "Over quota, see https://docs.example/error-code#token-limit", "insufficient_quota"],
  ],
  insufficient_quota: ["switch", "billing", [429, "Nothing left. Try again in 20s", "insufficient_quota"]],
  timed_limit: ["retry", "rate_limit", [429, "Quota exhausted, resets in 8s"], [429, "已达使用上限，请 20 秒后重试"]],
  quota_spent: ["switch", "quota", [429, "Quota exhausted"], [200, "Plan usage limit hit"], [403, "配额已耗尽"]],
  region: ["switch", "auth", [400, "This location is not supported"]],
  bad_key: ["switch", "auth", [400, "That API key is not valid"], [200, "denied", 2049], [500, "令牌已过期"]],
  account_barred: ["switch", "auth", [400, "The organization was disabled"], [429, "该账号已被冻结"]],
  model_not_allowed: ["switch", "auth", [429, "Your plan does not include it"], [500, "denied (2061)"]],
  no_route: ["switch", "model_unavailable", [503, "分组 vip 无可用渠道"], [503, "No available channel for m-1"]],
  unknown_model: [
    "switch",
    "model_unavailable",
    [400, "Model m-1.5 does not exist"],
    [400, "The model m-1 has been deprecated"],
    [500, "模型 m-1 已下线"],
  ],
  cannot_load: ["switch", "model_unavailable", [500, "m-1 requires more system memory"], [400, "No models loaded"]],
  status_unauthorized: ["switch", "auth", [401, "Overloaded, try again later"]],
  chat_template: ["fail", "bad_request", [500, "Jinja: roles are out of order"]],
  bad_parameter: [
    "fail",
    "bad_request",
    [500, "Unknown parameter: seed"],
    [500, "Model m-1 does not support images"],
    [200, "rejected", 2013],
    [200, "请求参数不合法"],
  ],
  validation_wording: ["fail", "bad_request", [500, "top_k must be positive"], [200, "消息不能为空"]],
  overloaded: ["retry", "overloaded", [400, "Overloaded"], [429, "We are at capacity"], [200, "系统繁忙"]],
  throttled: [
    "retry",
    "rate_limit",
    [403, "Rate limit hit"],
    [400, "Too many tokens", "ThrottlingException"],
    [429, "Resource has been exhausted (e.g. check quota)"],
  ],
  warming_up: ["retry", "overloaded", [400, "The model is still loading"]],
  timeout: [
    "retry",
    "timeout",
    [400, "The backend timed out. No credits were charged"],
    [500, "context deadline exceeded"],
  ],
  upstream_fault: [
    "retry",
    "server_error",
    [400, "connection reset by the backend"],
    [400, "网络异常", "1234"],
    [500, "Internal error: the content filter is unavailable"],
  ],
  told_to_wait: ["retry", "server_error", [400, "A hiccup. Try again later"], [403, "线路冷却中，请稍后重试"]],
  status_payment: ["switch", "billing", [402, "Prompt tokens exceed what this key can afford"]],
  status_forbidden: ["switch", "auth", [403, "No"], [403, "This key was banned under our content policy"]],
  status_not_found: ["switch", "model_unavailable", [404, "No such path"], [200, "404 NOT_FOUND", 500]],
  status_too_large: ["fail", "overflow", [413, "No"]],
  status_throttled: ["retry", "rate_limit", [429, "No"], [400, "No", 429]],
  status_timeout: ["retry", "timeout", [408, "No"], [524, "No"]],
  status_overloaded: ["retry", "overloaded", [529, "No"], [503, "The model is not available right now"]],
  status_client_error: [
    "fail",
    "bad_request",
    [418, "No"],
    [400, "No", 500],
    [200, "No", "invalid_request_error"],
    [400, "max_tokens is too large"],
    [400, "Timed out downloading the picture"],
    [400, "Check the file and try again later"],
    [500, "Internal server error: upstream said status code 422"],
  ],
  wrapped_bad_request: ["fail", "bad_request", [500, "No", "invalid_request_error"]],
  unrecognised: [
    "retry",
    "server_error",
    [500, "Gremlins"],
    [200, "Gremlins after 404 tokens"],
    [502, "Invalid response: missing field `id`"],
    [502, "A session is required"],
  ],
};

const classify = (status: number, body: string) =>
  classifyError({ status, headers: {}, body, host: "127.0.0.1" }, [], 0);

describe.each(Object.entries(CASES))("%s", (rule, [verdict, errorClass, ...cases]) => {
  test.each(cases)("%i %s", (status, message, code?: string | number) => {
    const body = JSON.stringify({ error: { message, code } });
    expect(classify(status, body)).toMatchObject({ rule, verdict, class: errorClass });
  });
});

test("a page under 200 is retried whatever its title says", () => {
  const page = "<!DOCTYPE html><title>403 Forbidden: login is required</title>";
  expect(classify(200, page)).toEqual({ rule: "page_as_success", verdict: "retry", class: "server_error" });
  expect(classify(403, page).verdict).toBe("switch");
});

test("every rule has a name of its own and a case here", () => {
  const tested = [...Object.keys(CASES), "page_as_success"].filter((name) => name !== "unrecognised");
  expect(RULES.map((rule) => rule.name).sort()).toEqual(tested.sort());
});
