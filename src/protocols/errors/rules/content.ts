import type { Evidence } from "../evidence.ts";
import { type Rule, statusIs } from "./rule.ts";

/** Faults in what was sent or generated. They lead the table because their messages may quote anything. */
export const CONTENT_RULES: readonly Rule[] = [
  {
    // A maintenance page or a captive portal. Its words are not the provider's verdict on this request.
    name: "page_as_success",
    class: "server_error",
    when: ({ isPage, httpStatus }) => isPage && httpStatus < 300,
  },
  {
    // A 400 or 500 for a badly sampled reply. The next sample is usually sound.
    name: "bad_generation",
    class: "bad_generation",
    words: [
      /tool use failed|json validate failed|output parse failed|tool call validation failed|failed to (?:call a function|validate json)/,
      /error parsing tool call|failed to parse (?:input at pos|xml)|xml syntax error|malformed (?:function|tool) call/,
      /model (?:produced|generated|output) (?:an? )?(?:invalid|malformed|incomplete)|but (?:the )?model called a tool/,
      /harmony error|unexpected tokens remaining in message header|while expecting start token/,
      /output became abnormal|output that does not match the expected|failed to generate (?:a )?(?:valid|json|tool)/,
    ],
  },
  {
    // Worded as a throttle, but one request is larger than the whole allowance. OpenClaw compacts on it.
    name: "request_over_limit",
    class: "overflow",
    when: exceedsWholeAllowance,
  },
  {
    // Under 402 a cap on the prompt is a matter of credit, and Bedrock throttles with "too many tokens".
    name: "overflow",
    class: "overflow",
    words: [
      /context (?:length|window|size|limit).{0,30}(?:exceed|too (?:small|long|large)|(?:is )?full|reached)/,
      /(?:exceed|longer than|greater than|larger than|beyond|overflows?|too (?:long|large) for).{0,60}\bcontext\b/,
      /max(?:imum)? (?:context|prompt|input|sequence|model) (?:length|len|size|tokens|characters)|context overflow/,
      /(?:prompt|input|messages?|request|conversation|payload|entity|body|characters)(?: length| size| \(\d{1,9} tokens\))?(?: is| are| was)? too (?:long|large|big)/,
      /(?:prompt|input|total|message|request) (?:\w{1,10} )?(?:tokens?|length|size|characters|count).{0,50}exceed/,
      /(?:prompt|input|request) exceeds (?:the )?(?:max|limit|model)|exceed(?:s|ed)? (?:the )?(?:max message|model token)/,
      /range of input length|reduce the length of|max new tokens must be <=|max tokens must be at least 1, got/,
      /tokens too long|tokens limit reached|too many (?:input )?tokens|more than max tokens|n keep.{0,20}n ctx|exceeds the limit of \d/,
      /上下文.{0,8}(?:过长|超)|超[出过].{0,12}(?:上下文|最大长度|长度限制|最大输入)|(?:prompt|输入|提示词|内容|文本|消息).{0,8}(?:超长|过长|太长)/,
    ],
    // Zhipu; iFlytek; Baidu.
    codes: [1261, 10907, 336007, 336103],
    unless: /per (?:min|day|hour|second)|\b[tr]p[md]\b|throttl|please wait|rate limit|deadline|quota/,
    when: ({ status }, waitMs) => status !== 402 && !(status === 429 && waitMs !== undefined),
  },
  {
    // Often says "retry" or comes as 403, 451 or 500. A filter that is itself down is no verdict on the prompt.
    name: "content_policy",
    class: "content_policy",
    words: [
      /content (?:management |usage )?(?:filter|polic|moderation|security|safety|exists risk)|responsible ai ?policy/,
      /inspection failed|risk detection|sensitive (?:content|words?|information)|new sensitive|considered high risk/,
      /(?:inappropriate|unsafe|prohibited|harmful|illegal) (?:content|information)|(?:prompt|input|content) (?:was |is )?(?:flagged|blocked)/,
      /flagged (?:as|for|by)|violat.{0,30}(?:usage|safety|content) (?:polic|guidelines)|(?:cyber|bio) policy|safety (?:system|reasons|check|filter)/,
      /moderation blocked|censorship|blocked by (?:\w{1,10} )?(?:guardrail|safety)|guardrail (?:policy|intervened)|(?:question|answer|prompt) unsafe/,
      /敏感|内容.{0,8}(?:违规|不合规|审核|不安全)|违[规禁](?:内容|信息|词)|审核不通过|未通过.{0,4}审核/,
    ],
    // MiniMax; Zhipu; iFlytek.
    codes: [1026, 1027, 1301, 10013, 10014, 10019],
    unless:
      /(?:filter|moderation|detection|inspection).{0,20}(?:unavailable|timed? ?out|service error)|(?:account|key|access|your resource).{0,30}(?:banned|suspended|terminated|deactivated|temporarily blocked)/,
  },
  {
    // A validator quotes the caller's own names, and a tool called `check_rate_limit` is no throttle.
    name: "invalid_field",
    class: "bad_request",
    words: [
      /\b(?:messages|tools|input|contents|functions|function declarations)(?:\[\d|\.\d)|["']loc["']/,
      /invalid (?:schema|json payload)|(?:unknown|unrecognized|unsupported|unexpected) (?:request |keyword )?(?:param|argument|field|name|property)/,
    ],
    when: statusIs(400, 422),
  },
];

function exceedsWholeAllowance({ words }: Evidence): boolean {
  const sizes = /(?:\btpm\b|tokens per min).{0,20}limit:? ([\d,]{1,15}).{0,30}requested:? ([\d,]{1,15})/.exec(words);
  const [limit = 0, requested = 0] = sizes?.slice(1).map((digits) => Number(digits.replaceAll(",", ""))) ?? [];
  return limit > 0 && requested > limit;
}
