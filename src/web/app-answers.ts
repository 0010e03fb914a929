import type { Words } from "../journal/causes.ts";

export const MOST_BODY_MB = 4;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

/** On every answer of the page's. */
export const SAFETY_HEADERS = new Map([
  ["content-security-policy", POLICY.join("; ")],
  ["x-frame-options", "DENY"],
  ["referrer-policy", "no-referrer"],
  ["cache-control", "no-store"],
  ["x-content-type-options", "nosniff"],
  ["cross-origin-resource-policy", "same-origin"],
]);

export const REFUSALS = {
  noToken: {
    status: 401,
    en: "This needs a valid token. Run `clawmend page` for a sign-in link.",
    zh: "需要有效的令牌。请运行 `clawmend page` 获取登录链接。",
  },
  unknownHost: {
    status: 403,
    en: "clawmend does not answer to this host name. If it is yours, run `clawmend config set web.url URL`.",
    zh: "clawmend 不接受这个主机名。如果它是你的，请运行 `clawmend config set web.url URL`。",
  },
  crossSite: {
    status: 403,
    en: "Requests from other sites are refused. Behind a proxy, run `clawmend config set web.url URL`.",
    zh: "已拒绝来自其他网站的请求。如果使用了反向代理，请运行 `clawmend config set web.url URL`。",
  },
  mayNotRead: { status: 403, en: "This token is only for the relay.", zh: "此令牌只能用于中继。" },
  mayNotDecide: {
    status: 403,
    en: "This token may only read. Nothing was changed.",
    zh: "此令牌只有查看权限，未做任何更改。",
  },
  notFound: { status: 404, en: "Nothing is at this path.", zh: "此路径下没有内容。" },
  tooLarge: {
    status: 413,
    en: `The request is over the limit of ${MOST_BODY_MB} MB. Nothing was changed.`,
    zh: `请求超过了 ${MOST_BODY_MB} MB 的上限，未做任何更改。`,
  },
  notJson: {
    status: 415,
    en: "Send JSON, with Content-Type: application/json. Nothing was changed.",
    zh: "请发送 JSON，并带上 Content-Type: application/json。未做任何更改。",
  },
  failed: {
    status: 503,
    en: "The page cannot answer now, and the log of `serve` says why. Model turns go on.",
    zh: "页面暂时无法响应，原因见 `serve` 的日志。模型调用不受影响。",
  },
} as const satisfies Record<string, Words & { status: number }>;
