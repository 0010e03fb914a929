import { isObject } from "../../protocols/json.ts";

/** Names of fields that say who gets a message, in lower case and without `_` or `-`. */
const RECIPIENT_FIELDS = new Set(
  `to chat chatid channel channelid channels recipient recipients recipientid receiver receiverid receiveid
   touser toparty totag toemail toaddress tonumber room roomid conversationid openconversationid openid groupid
   userid userids useridlist phone phonenumber phonenumbers jid chatjid topic`.split(/\s+/),
);

/** JSON in which the order of keys makes no difference. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_, inner: unknown) => (isObject(inner) ? withSortedKeys(inner) : inner)) ?? "";
}

/** A suffix for a target, such as ` to 42,ops`, or "". It ignores the fields' names, the order, and `42` against `"42"`. */
export function recipientsOf(fields: object): string {
  const recipients = Object.entries(fields)
    .filter(([name]) => RECIPIENT_FIELDS.has(name.toLowerCase().replace(/[-_]|\[\]$/g, "")))
    .flatMap(([, value]) => [value].flat())
    .flatMap((value: unknown) => (isObject(value) ? [canonicalJson(value)] : String(value ?? "").split(/[,|;]/)))
    .map((recipient) => recipient.trim().replace(/^#/, ""))
    .map((recipient) => (recipient.includes("@") ? recipient.toLowerCase() : recipient))
    .filter(Boolean);
  return recipients.length > 0 ? ` to ${[...new Set(recipients)].sort().join(",")}` : "";
}

function withSortedKeys(value: object): object {
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
