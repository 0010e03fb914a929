import type { FailureClass } from "./event.ts";

export type Language = "en" | "zh";
export type Words = Record<Language, string>;

const CAUSES: Record<FailureClass, Words> = {
  rate_limit: { en: "the provider is limiting the rate of requests", zh: "服务商正在限流" },
  overloaded: { en: "the provider is overloaded", zh: "服务商过载" },
  server_error: { en: "the provider had a server error", zh: "服务商发生服务器错误" },
  timeout: { en: "the provider timed out", zh: "服务商处理超时" },
  bad_generation: { en: "the provider could not use the model's output", zh: "服务商无法解析模型的输出" },
  auth: { en: "the provider refused the key", zh: "服务商拒绝了密钥" },
  billing: { en: "the account has no credit", zh: "账户余额不足" },
  quota: { en: "the quota is used up", zh: "配额已用完" },
  model_unavailable: { en: "the model is not available to this key", zh: "此密钥无法使用该模型" },
  bad_request: { en: "the provider rejected the request", zh: "服务商拒绝了该请求" },
  overflow: { en: "the conversation is too long for the model", zh: "对话超出了模型的上下文长度" },
  content_policy: { en: "the provider's content filter refused the request", zh: "请求被服务商的内容审核拦截" },
  unreachable: { en: "the provider could not be reached", zh: "无法连接到服务商" },
  certificate: { en: "the provider's TLS certificate was not accepted", zh: "服务商的 TLS 证书未通过验证" },
  connection_lost: { en: "the connection to the provider was lost", zh: "与服务商的连接中断" },
  stall: { en: "the provider went silent", zh: "服务商长时间没有响应" },
  malformed_reply: { en: "the provider's reply was unreadable", zh: "服务商返回的内容无法解析" },
  truncated: { en: "the reply was cut off", zh: "回复被中途截断" },
  no_finish_reason: { en: "the reply ended without being finished", zh: "回复没有正常结束" },
  empty_reply: { en: "the model gave no answer", zh: "模型没有给出回答" },
  bad_tool_arguments: { en: "the model's tool arguments were not JSON", zh: "模型给出的工具参数不是合法的 JSON" },
  tool_call_as_text: { en: "the model wrote a tool call as text", zh: "模型把工具调用写成了普通文本" },
  missing_tool_call: { en: "the provider dropped the model's tool call", zh: "服务商丢失了模型的工具调用" },
  repeated_text: { en: "the model kept repeating the same text", zh: "模型不断重复同一段文字" },
  invalid_output: { en: "the output did not meet its contract", zh: "输出不符合约定" },
  tool_loop: {
    en: "the model kept repeating the same tool call with the same result",
    zh: "模型反复发起同一个工具调用，结果始终相同",
  },
};

/** A clause, without a capital or a full stop. A class from a host with a later release is shown by its name. */
export function describeCause(failureClass: FailureClass, language: Language): string {
  return CAUSES[failureClass]?.[language] ?? failureClass;
}
