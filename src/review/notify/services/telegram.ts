import { asCount, asObject, asString, parseJson } from "../../../protocols/json.ts";
import type { Channel } from "../channel.ts";
import { byStatus, escapeHtml, type Failure, type Service, toMend } from "./service.ts";

const MOST_CHARS = 4096;
/** Telegram drops the formatting beyond these, and would then find links and commands in the text. */
const MOST_ENTITIES = 100;

const BAD_TOKEN = toMend(
  "Telegram does not know this bot. Copy `token` from @BotFather again, and check `api_base`.",
  "Telegram 不认识此机器人。请从 @BotFather 重新复制 `token`，并检查 `api_base`。",
);
const NO_CHAT = toMend(
  "The bot cannot write to this chat. Check `chat_id` and `topic`, then send the bot /start or add it to the group.",
  "机器人无法向该会话发消息。请检查 `chat_id` 和 `topic`，并先向机器人发送 /start 或把它加入群组。",
);

export const TELEGRAM: Service<Channel<"telegram">> = {
  // A bot keeps its number when its token is replaced.
  destination: ({ token, chat_id, topic }) => `${/\d+/.exec(token)} ${chat_id} ${topic}`,

  request({ api_base, token, chat_id, topic }, message) {
    // Telegram looks for no mention, link or command in `<code>`.
    const text = escapeHtml(message.text).replace(/`([^`]*)`/g, (_, code) => code && `<code>${code}</code>`);
    const entities = text.match(/<code>|^https?:/gim)?.length ?? 0;
    const options = { message_thread_id: topic, parse_mode: "HTML", link_preview_options: { is_disabled: true } };
    return {
      url: `${api_base.replace(/(?:\/bot)?\/*$/, "")}/bot${token.replace(/^bot/, "")}/sendMessage`,
      body: JSON.stringify({ chat_id, text, ...options }),
      fits: message.text.length <= MOST_CHARS && entities <= MOST_ENTITIES,
    };
  },

  failureOf({ status, body }) {
    const { ok, error_code, description, parameters } = asObject(parseJson(body));
    if (ok !== false) return ok === true ? undefined : byStatus(status);
    const { retry_after, migrate_to_chat_id: moved } = asObject(parameters);
    const [code, said] = [asCount(error_code) || status, asString(description)];
    const failure = typeof moved === "number" ? movedTo(moved) : causeOf(code, said);
    return { ...failure, said: `${code}: ${said}`, waitMs: asCount(retry_after) * 1000 };
  },
};

function causeOf(code: number, description: string): Failure {
  if (code === 401 || code === 404) return BAD_TOKEN;
  return code === 403 || (code === 400 && /chat|thread|topic|rights|peer/i.test(description))
    ? NO_CHAT
    : byStatus(code);
}

function movedTo(chat: number): Failure {
  return toMend(
    `The group has become a supergroup. Set \`chat_id\` to ${chat}.`,
    `该群已升级为超级群。请把 \`chat_id\` 改为 ${chat}。`,
  );
}
