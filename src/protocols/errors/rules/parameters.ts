import { type Rule, statusIs, statusIsNot } from "./rule.ts";

/** A 400 needs no rule. These find the bad request that a local server or a gateway reports as 500 or 200. */
export const PARAMETER_RULES: readonly Rule[] = [
  {
    // llama.cpp, Ollama and LM Studio answer 500 when the model's template rejects the messages.
    name: "chat_template",
    class: "bad_request",
    words: [
      /jinja|chat template|prompt template|template error|^template: |roles must alternate|raise exception|at row \d{1,6}, column/m,
      /system message must be|no user query found|failed to parse (?:messages|tools|grammar|tool call arguments)|schema conversion failed/,
      /you have passed a message|no tool calls but found|tool role, but there was no|unexpected role|while executing \w{1,20} ?\w{0,20} at line/,
    ],
  },
  {
    name: "bad_parameter",
    class: "bad_request",
    words: [
      /(?:unsupported|unknown|unrecognized|invalid|missing|illegal) (?:a )?(?:required |request )?(?:param|argument|field|role|content|schema|message|tool|image|value)/,
      /(?:does not|doesn't) support|(?:input|images?|tools?|parameter|param) (?:is |are )?not supported|missing data required for image/,
      /field required|extra inputs are not|cannot unmarshal.{0,60}request|convert request|validation errors? for/,
      /must be followed by tool|tool result blocks|must be passed back|thought signature|cannot both be specified/,
      /参数.{0,8}(?:错误|有误|非法|无效|不合法|不正确)|(?:无效|非法|缺少).{0,4}参数|不支持/,
    ],
    // Zhipu; MiniMax; iFlytek; SiliconFlow; Baidu.
    codes: [1210, 1212, 1213, 1214, 1215, 1042, 2013, 10003, 10004, 10005, 10163, 20015, 336001, 336002, 336003],
    // A gateway uses the same words for a reply that it could not read.
    unless: /(?:invalid|malformed|upstream|parse|decode) response|try again later|<5\d\d>/,
    when: statusIsNot(402, 403, 404, 429),
  },
  {
    // A validator's turns of phrase. They are too common to trust under 502 to 504, or beside advice to retry.
    name: "validation_wording",
    class: "bad_request",
    words: [
      /(?:is|are) required|\bmust (?:not |be |have |contain |provide )|(?:cannot|can't|should not) be (?:empty|null)/,
      /is incompatible with|cannot (?:use|have|specify)|expected .{1,40} to be|unknown format|failed to (?:decode|load) image/,
      /not implemented|only supports?\b|(?:is|are) not supported|(?<!\d )\bbad request\b|不能为空|必须/,
    ],
    unless: /try again|retry|timed? ?out|重试|再试/,
    when: statusIs(200, 500, 501),
  },
];
