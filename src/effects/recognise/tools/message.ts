import { fingerprintSecrets } from "../../../journal/redact.ts";
import { asString, type JsonObject } from "../../../protocols/json.ts";
import type { Write } from "../../write.ts";
import type { CallContext } from "../call.ts";
import { canonicalJson } from "../canonical.ts";
import { wordSet } from "../word-list.ts";

const READS =
  wordSet(`read reactions list-pins permissions thread-list search sticker-search member-info role-info emoji-list
  channel-info channel-list voice-status event-list download-file conversation-open set-presence`);
const SENDS = wordSet("send broadcast reply thread-reply sendWithEffect sendAttachment upload-file");
/** Actions that add something each time. The rest set a state, which a later one may set back. */
const ADDS = /^(poll|sticker)$|-(create|upload)$/;

const CHANNELS =
  wordSet(`telegram discord slack whatsapp signal imessage bluebubbles matrix mattermost msteams googlechat
  feishu line irc qqbot wecom dingtalk openclaw-weixin zalo nostr twitch nextcloud-talk sms webchat`);
const CHANNEL_ALIASES: Record<string, string> = { tg: "telegram", lark: "feishu", teams: "msteams", imsg: "imessage" };

const TEXT_PARAMS = ["message", "text", "content", "caption", "SendMessage"];
const MEDIA_PARAMS = ["media", "mediaUrl", "mediaUrls", "path", "filePath", "fileUrl"];
/** Params that are in the target, or that do not change what the recipient gets. */
const NOT_PAYLOAD = new Set([
  ...TEXT_PARAMS,
  ...MEDIA_PARAMS,
  ...wordSet(`action channel target targets to channelId chatId threadId accountId account dryRun silent bestEffort json
    verbose gatewayUrl gatewayToken timeoutMs idempotencyKey final replyTo`),
]);

/** One write for each chat that the `message` tool addresses. */
export function messageWrites(params: JsonObject, { chat }: CallContext): Write[] {
  const action = asString(params.action).trim() || "send";
  if (READS.has(action) || params.dryRun === true || params.dryRun === "true") return [];
  const given = (names: string[]) =>
    names
      .flatMap((name) => [params[name] ?? []].flat())
      .map((value) => String(value).trim())
      .filter(Boolean);
  const [text = ""] = given(TEXT_PARAMS);
  const media = given(MEDIA_PARAMS);
  const others = Object.entries(params).filter(([name, value]) => !NOT_PAYLOAD.has(name) && !isBlank(value));
  const setsState = !SENDS.has(action) && !ADDS.test(action);
  const payload = canonicalJson([setsState ? action : "", text, media, Object.fromEntries(others)]);

  const listed = given(["targets"]);
  const addressed = listed.length > 0 ? listed : [given(["target", "to", "channelId", "chatId"])[0] ?? chat?.to ?? ""];
  const channel = given(["channel"]).find((name) => name !== "all") ?? chat?.channel ?? "";
  const [object] = setsState ? given(["messageId", "userId", "participant"]) : [];
  const [thread] = given(["threadId"]);
  const chats = new Set(addressed.map((to) => nameOfChat(channel, to, thread)));
  const said = text || media.join(" ");
  const sendsFiles = media.some((path) => !/^https?:/.test(path));
  return Array.from(chats, (name) => ({
    intent: setsState ? "message.change" : SENDS.has(action) ? "message.send" : `message.${action}`,
    target: fingerprintSecrets(object ? `${name} ${object}` : name),
    payload,
    summary: `message ${action} to ${name}: ${said}`,
    ...(setsState && { replaceable: true }),
    ...(sendsFiles && { dependsOnLocalState: true }),
    signs: { reader: "message", shared: chats.size > 1 },
  }));
}

/** `telegram:123`, however the channel and the kind of chat are spelt. */
function nameOfChat(channel: string, to: string, thread: string | undefined): string {
  const canonical = (name: string) => (Object.hasOwn(CHANNEL_ALIASES, name) ? (CHANNEL_ALIASES[name] ?? name) : name);
  const named = canonical(channel.toLowerCase());
  const prefix = canonical(/^([\w-]+):/.exec(to)?.[1]?.toLowerCase() ?? "");
  const hasPrefix = prefix !== "" && (prefix === named || CHANNELS.has(prefix));
  const id = (hasPrefix ? to.slice(to.indexOf(":") + 1) : to)
    .replace(/^(channel|user|group|chat|chat_id|open_id|conversation|room|dm):/i, "")
    .replace(/^<[@#]!?(\w+)>$/, "$1")
    .replace(/^\+?(\d+)@s\.whatsapp\.net$/, "$1")
    .replace(/^\+[\d ()-]+$/, (number) => number.replace(/\D/g, ""))
    .replace(/^[@#][\w-]+$/, (name) => name.toLowerCase().replace("#", ""));
  const inThread = thread && !id.includes(":topic:") && id !== thread ? `${id}:topic:${thread}` : id;
  return `${(hasPrefix ? prefix : named) || "default"}:${inThread}`;
}

/** Some models fill in every optional param with an empty value. */
function isBlank(value: unknown): boolean {
  return !value || (typeof value === "object" && Object.keys(value).length === 0);
}
