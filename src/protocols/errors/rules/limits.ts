import { type Rule, statusIsNot } from "./rule.ts";

/** Money, quotas and throttles share their words and their 429. Only the length of the window tells them apart. */
export const LIMIT_RULES: readonly Rule[] = [
  {
    // Gemini reports a model that the tier lacks as a per-minute quota of zero, with a retry delay.
    name: "zero_quota",
    class: "quota",
    when: ({ status, words, fields }) =>
      status === 429 &&
      (/\blimit:? 0(?!\.?\d)|have a free quota tier/.test(words) ||
        fields.some(({ key, value }) => /^quota(?:limit)?value$/.test(key) && value === "0")),
  },
  {
    // Arrives as 400 (Anthropic), 403, 429 (Moonshot, Zhipu, xAI) and 500 (MiniMax).
    name: "billing",
    class: "billing",
    words: [
      /(?:insufficient|not enough|not have enough|negative|overdue) (?:\w{1,10} ){0,3}(?:balance|credits?|funds)/,
      /(?:balance|credits?|funds) (?:\w{1,10} ){0,3}(?:too low|insufficient|not enough|exhausted|depleted|used up|expired)/,
      /(?:out of|more|no(?: remaining)?|any|all available|included) credits(?! (?:were|have been))|credit limit|run out of (?:balance|funds)/,
      /billing (?:not active|hard limit|error|disabled|is not|to be enabled)|enable billing|no payment method|payment (?:required|method is required)/,
      /arrear|overdue|past due|unpaid|in good standing|spend(?:ing)? (?:limit|cap)|extra usage|positive balance/,
      /budget (?:has been )?exceeded|exceeded ?budget|out of budget|(?:user|token) quota (?:is )?(?:not enough|failed|exhausted)|insufficient user quota/,
      /(?:subscription|plan|package|trial) (?:has |is )?(?:expired|ended)|invalid subscription|not purchased|no active subscription/,
      /余额.{0,4}(?:不足|用[完尽]|耗尽)|欠费|请.{0,4}充值|(?:令牌|用户|账户)额度|预扣费|(?:套餐|订阅|资源包).{0,6}(?:[到过]期|用[完尽])|积分不足/,
    ],
    // MiniMax; Zhipu; SiliconFlow.
    codes: [1008, 1113, 1309, 30001, 30011],
    // A throttle may advertise credit as the way to a higher limit.
    unless: /per min|\b[rt]pm\b|free models per|temporarily rate limited|过于频繁/,
  },
  {
    // Groq's and OpenAI's days roll, so their short waits are true. Gemini's are not.
    name: "daily_window_reopens",
    class: "rate_limit",
    words: [/per day \([tr]pd\)/],
    when: (_, waitMs) => waitMs !== undefined && waitMs <= 60_000,
  },
  {
    // Worded as a rate limit; the window may show only in a quota id.
    name: "long_window_quota",
    class: "quota",
    words: [
      /(?:per|by) ?(?:day|week|month)|\/ ?(?:day|week|month)\b|\b[tr]pd\b|per 86400s|today's (?:\w{1,10} )?(?:quota|limit)/,
      /(?:daily|weekly|monthly|\bday|\bweek|\bmonth|\d ?hours?|\b5h)\b.{0,30}(?:limit|quota|allocation|allowance|usage)/,
      /(?:limit|quota).{0,30}(?:daily|weekly|monthly|\d hours?|today|this (?:week|month|period)|billing (?:cycle|period))|try again tomorrow/,
      /(?:hour|free) allocated quota|free tier only|free (?:tier|quota|trial|usage).{0,30}(?:exhausted|used up|expired|exceeded\b(?! for))/,
      /set limit exceeded|fair (?:use|usage) policy|key limit exceeded|api total request limit/,
      /(?:[今当每单本][日天周月]|\d ?小时).{0,16}(?:上限|限额|额度|配额|限制|次数|用[完尽])|免费额度|明[天日]再|日流控|\d{3} ?分钟内/,
    ],
    // Zhipu; MiniMax; iFlytek.
    codes: [1304, 1308, 1310, 1313, 2056, 11201],
  },
  {
    // Gemini and Vertex say "quota" and "billing" of a limit that lasts a minute.
    name: "short_window",
    class: "rate_limit",
    countsRefusals: true,
    words: [
      /per ?(?:min|second)|\/ ?min\b|by minute|per 60s|\b(?:[tr]pm|qp[sm]|rps)\b|requests per base model/,
      /concurren(?:cy|t).{0,30}(?:limit|quota|exceed)|(?:too many|max(?:imum)?|high|reduce) concurren|too many queued/,
      /每[分秒]|分钟内|并发|频[率繁次](?!惩罚)|速率|限流|流量限制/,
    ],
    // Zhipu; MiniMax; iFlytek; Baidu.
    codes: [1302, 1303, 1039, 1041, 2045, 2062, 11202, 11203, 336501, 336502],
    when: statusIsNot(401),
  },
  {
    // DashScope's tokens-per-minute throttle borrows OpenAI's billing code, and at times its sentence too.
    name: "dashscope_throttle",
    class: "rate_limit",
    when: ({ words, said }) =>
      /allocated quota exceeded|throttling\.(?:allocation|rate)|current requests list/.test(words) ||
      /error-code#(?:token|rate)-limit/.test(said),
  },
  {
    // OpenAI's empty account. It stands before `timed_limit` because gateways add Retry-After to every 429.
    name: "insufficient_quota",
    class: "billing",
    words: [/insufficient quota|exceeded current quota error/],
  },
  {
    // A limit of unknown length that says when it ends. The wait decides.
    name: "timed_limit",
    class: "rate_limit",
    words: [/quota|usage limit|额度|配额|上限/],
    when: ({ status }, waitMs) => (status === 429 || status === 503) && waitMs !== undefined,
  },
  {
    // A quota with no window and no wait is a plan's allowance. Google's "(e.g. check quota)" is not one.
    name: "quota_spent",
    class: "quota",
    words: [
      /quota (?:\w{1,10} ){0,2}(?:exceeded|exhausted|reached|depleted|used up)|usage (?:limit|cap)|per hour|hourly/,
      /(?:exceeded|exhausted|reached|out of|not enough|\bno) (?:\w{1,12} ){0,3}quota/,
      /(?:额度|配额|次数).{0,6}(?:不足|用[完尽]|耗尽|超)|超[出过].{0,6}(?:额度|配额|套餐)|用量已超|(?:使用|用量)上限/,
    ],
  },
];
