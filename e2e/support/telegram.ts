import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const BOT = { id: 1, is_bot: true, first_name: "Bot", username: "test_bot" };

/** As much of Telegram's Bot API as OpenClaw's own Telegram channel needs for private chats. */
export async function startTelegram() {
  const updates = [];
  const sent = [];
  const message = (chatId, body) => ({
    message_id: updates.length + sent.length + 1,
    date: Math.floor(Date.now() / 1000),
    chat: { id: chatId, type: "private" },
    text: body,
  });

  async function resultOf(method, params) {
    if (method === "getMe") return BOT;
    if (method === "getWebhookInfo") return { url: "" };
    if (method === "getUpdates") {
      await sleep(500);
      return updates.filter(({ update_id }) => update_id >= (params.offset ?? 0));
    }
    if (method !== "sendMessage" && method !== "editMessageText") return true;
    sent.push({ method, chatId: Number(params.chat_id), text: params.text });
    return message(Number(params.chat_id), params.text);
  }

  const server = createServer(async (request, response) => {
    const params = JSON.parse((await text(request)) || "{}");
    const result = await resultOf(request.url.split("?")[0].split("/").at(-1), params);
    response.setHeader("content-type", "application/json").end(JSON.stringify({ ok: true, result }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  return {
    /** The value of `channels.telegram`. */
    config: {
      enabled: true,
      botToken: "1:test",
      apiRoot: `http://127.0.0.1:${server.address().port}`,
      dmPolicy: "open",
      allowFrom: ["*"],
    },
    write(chatId, body) {
      const from = { id: chatId, is_bot: false, first_name: "User" };
      updates.push({ update_id: updates.length + 1, message: { ...message(chatId, body), from } });
    },
    sentTo: (chatId) => sent.filter((entry) => entry.chatId === chatId),
    close: () => server.close().closeAllConnections(),
  };
}
