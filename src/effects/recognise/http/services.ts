import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../../system/time.ts";
import type { Address } from "./address.ts";

/** Where a service takes an idempotency key. With neither `header` nor `field`, it is the path's `key` group. */
export interface KeyPlace {
  header?: string;
  field?: string;
  /** A field without which the key is ignored. */
  enabledBy?: string;
  /** POST unless given. */
  methods?: readonly string[];
  lifetimeMs: number;
}

export interface Service {
  /** Names its row in the table of refusals, if it has one. */
  name: string;
  /** Left out if the path says enough, as it must for self-hosted services and proxies. */
  host?: RegExp;
  /** A `secret` group is fingerprinted. A last group named `content` or `key` is taken out of the target. */
  path?: RegExp;
  /** It writes on a GET too. */
  writesByGet?: true;
  /** Fields that look like credentials but choose who gets the message. */
  recipientTokens?: readonly string[];
  credentials?: readonly string[];
  key?: KeyPlace;
}

const idempotencyKey = (lifetimeMs: number): KeyPlace => ({ header: "Idempotency-Key", lifetimeMs });

/** The first row that matches counts. */
const SERVICES: readonly Service[] = [
  { name: "stripe", host: /^api\.stripe\.com$/, key: idempotencyKey(DAY_MS) },
  { name: "resend", host: /^api\.resend\.com$/, path: /^\/emails(\/batch)?$/, key: idempotencyKey(DAY_MS) },
  { name: "apps-script", host: /^script\.google\.com$/ },
  { name: "mastodon", path: /^\/api\/v1\/statuses$/, key: idempotencyKey(HOUR_MS) },
  { name: "adyen", host: /\.adyen(payments)?\.com$/, key: idempotencyKey(7 * DAY_MS) },
  // Each PayPal API has its own lifetime, and some take no key.
  {
    name: "paypal",
    host: /^api(-m)?\.(sandbox\.)?paypal\.com$/,
    path: /^\/(v2\/(checkout\/orders|payments)|v1\/(payments\/payouts|billing\/(plans|subscriptions)|catalogs\/products)$)/,
    key: { header: "PayPal-Request-Id", lifetimeMs: 6 * HOUR_MS },
  },
  // Square names no lifetime, so a short one is assumed.
  {
    name: "square",
    host: /^connect\.squareup(sandbox)?\.com$/,
    key: { field: "idempotency_key", methods: ["POST", "PUT"], lifetimeMs: HOUR_MS },
  },
  {
    name: "matrix",
    path: /^\/_matrix\/client\/\w+\/(?:rooms\/[^/]+\/(?:send|redact)|sendToDevice)\/[^/]+\/(?<key>.+)$/d,
    key: { methods: ["PUT"], lifetimeMs: 30 * MINUTE_MS },
  },
  {
    name: "discord",
    path: /^\/api(\/v\d+)?\/channels\/[^/]+\/messages$/,
    key: { field: "nonce", enabledBy: "enforce_nonce", lifetimeMs: 2 * MINUTE_MS },
  },
  {
    name: "feishu",
    path: /^\/open-apis\/im\/v1\/messages(\/[^/]+\/(reply|forward))?$/,
    key: { field: "uuid", lifetimeMs: HOUR_MS },
  },
  { name: "feishu", path: /^\/open-apis\/(?:bot\/v2\/hook\/(?<secret>.+))?/d },
  { name: "wecom", path: /^\/cgi-bin\/webhook\//, recipientTokens: ["key"] },
  { name: "wecom", path: /^\/cgi-bin\/message\// },
  { name: "wecom", host: /^(qy)?api\.weixin\.qq\.com$/ },
  { name: "dingtalk", path: /^\/robot\/send$/, recipientTokens: ["access_token"] },
  { name: "dingtalk", host: /^oapi\.dingtalk\.com$/ },
  { name: "telegram", path: /^\/bot(?<secret>\d+:[^/]+|\$.+)\/[a-z]+$/di, writesByGet: true },
  { name: "telegram", host: /^api\.telegram\.org$/, path: /^\/bot(?<secret>.+)\/[a-z]+$/di, writesByGet: true },
  { name: "slack", path: /^\/api\/(chat|reactions|pins)\.[a-z][\w.]*$/, writesByGet: true, credentials: ["token"] },
  { name: "slack", host: /(^|\.)slack\.com$/, path: /^\/api\//, credentials: ["token"] },
  { name: "serverchan", host: /^(sctapi|sc)\.ftqq\.com$/, path: /^\/(?<secret>.+)\.send$/d, writesByGet: true },
  { name: "serverchan", host: /\.push\.ft07\.com$/, path: /^\/send\/(?<secret>.+)\.send$/d, writesByGet: true },
  { name: "bark", host: /^api\.day\.app$/, path: /^\/push$/, writesByGet: true, recipientTokens: ["device_key"] },
  {
    name: "bark",
    host: /^api\.day\.app$/,
    path: /^\/(?!(?:ping|healthz|info)$)(?<secret>[^/]+)(?:\/(?<content>.+))?$/ds,
    writesByGet: true,
  },
  {
    name: "pushplus",
    host: /(^|\.)pushplus\.plus$/,
    path: /^\/(?:send|batchSend)(?:\/(?<secret>.+))?$/d,
    writesByGet: true,
    recipientTokens: ["token"],
  },
  {
    name: "pushdeer",
    host: /\.pushdeer\.com$/,
    path: /^\/message\/push$/,
    writesByGet: true,
    recipientTokens: ["pushkey"],
  },
  {
    name: "wxpusher",
    host: /^wxpusher\.zjiecode\.com$/,
    path: /^\/api\/send\/message(?:\/(?<secret>[^/]+)\/(?<content>.+))?$/ds,
    writesByGet: true,
    recipientTokens: ["uid", "uids"],
  },
  { name: "qmsg", host: /^qmsg\.zendee\.cn$/, path: /^\/j?(?:send|group)\/(?<secret>.+)$/d, writesByGet: true },
  { name: "pushover", host: /^api\.pushover\.net$/, recipientTokens: ["user"], credentials: ["token"] },
  { name: "ntfy", host: /^ntfy\.sh$/, path: /^\/[^/]+\/(publish|send|trigger)$/, writesByGet: true },
  { name: "ifttt", host: /^maker\.ifttt\.com$/, path: /^\/trigger\/.+\/key\/(?<secret>[^/]+)$/d, writesByGet: true },
  { name: "zapier", host: /^hooks\.zapier\.com$/, path: /^\/hooks\/catch\/\d+\/(?<secret>.+)$/d, writesByGet: true },
  { name: "make", host: /^hook\.\w+\.make\.com$/, path: /^\/(?<secret>.+)$/d, writesByGet: true },
  { name: "callmebot", host: /^api\.callmebot\.com$/, path: /\.php$/, writesByGet: true },
  {
    name: "vercel",
    host: /^api\.vercel\.com$/,
    path: /^\/v1\/integrations\/deploy\/[^/]+\/(?<secret>.+)$/d,
    writesByGet: true,
  },
  { name: "render", host: /^api\.render\.com$/, path: /^\/deploy\/srv-/, writesByGet: true, credentials: ["key"] },
  { name: "jenkins", path: /\/job\/[^/]+\/build(WithParameters)?$/, writesByGet: true },
  { name: "onebot", path: /^\/send_(private_|group_)?msg$/, writesByGet: true },
  { name: "gotify", path: /^\/message$/, recipientTokens: ["token"] },
  { name: "webhook", path: /hook|\/(push|notify)$/i, recipientTokens: ["token"] },
];

export function serviceAt({ host, path }: Address): Service | undefined {
  return SERVICES.find((service) => (service.host?.test(host) ?? true) && (service.path?.test(path) ?? true));
}
