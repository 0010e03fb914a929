import { type Rule, statusIsNot } from "./rule.ts";

/** Passing faults. Under 429 or 5xx these only name the class; under 400 or 403 they save the turn. */
export const TRANSIENT_RULES: readonly Rule[] = [
  {
    // Moonshot and Zhipu report their own load as 429, which says nothing about the key.
    name: "overloaded",
    class: "overloaded",
    words: [
      /overload|high (?:demand|load|traffic)|(?:at|over|no|insufficient) capacity|capacity (?:exceeded|exhausted|limits)|saturated/,
      /(?:server|service|system|model|engine|is|too) busy|queue (?:is )?(?:full|exceeded)|no (?:slots?|instances?|workers?) available/,
      /繁忙|过载|负载|访问量过大|拥挤|资源不足/,
    ],
    codes: [1305, 1312],
  },
  {
    name: "throttled",
    class: "rate_limit",
    words: [
      /rate ?limit|too many requests|throttl|resource (?:has been )?exhausted|slow down|too (?:fast|quickly|frequent)|请求过[多快]/,
    ],
  },
  {
    name: "warming_up",
    class: "overloaded",
    words: [
      /loading model|model (?:is )?(?:currently |still )?(?:loading|not ready)|currently loading|warming up|model (?:was |is )?(?:unloaded|reloaded)|加载中/,
    ],
  },
  {
    // An image that cannot be fetched is the request's fault, however it fails.
    name: "timeout",
    class: "timeout",
    words: [
      /timed out|(?:request|gateway|read|connect|connection|upstream|model|stream|i\/o) time ?out|timeout error|deadline exceeded|超时/,
    ],
    unless: /download|image url/,
  },
  {
    // A gateway's trouble with its own upstream, which some report as 400 or 404.
    name: "upstream_fault",
    class: "server_error",
    words: [
      /internal (?:server |service )?(?:error|exception)|temporarily unavailable|service unavailable|bad gateway|degraded function|model has crashed|engine error|out of memory/,
      /connection (?:reset|refused|error|closed|lost)|network error|unexpected eof|socket hang up|upstream (?:connect error|request failed)|econn/,
      /^(?:terminated|fetch failed)$/m,
      /内部错误|网络(?:错误|异常)|(?:系统|服务器?)(?:错误|异常)|暂时不可用/,
    ],
    codes: [1234],
    // DashScope prefixes every error of its model servers with "InternalError.Algo".
    unless: /download|image url|internal error\.algo/,
    // A 500 that wraps a 400 calls itself an internal error too.
    when: ({ httpStatus, status }) => httpStatus < 500 || status >= 500,
  },
  {
    // The provider itself says to come back. "Fix it and try again" does not count.
    name: "told_to_wait",
    class: "server_error",
    words: [
      /(?:try again|retry(?: your request)?) (?:later|shortly|soon|in a (?:few|moment))|try your request again|稍[后候][再重]试/,
    ],
    unless: /invalid|check|modify|修改|检查/,
    when: statusIsNot(402, 404, 429, 503, 529),
  },
];
