import { expect, test } from "vitest";
import { chatToTell, isReplyTo } from "./chat-to-tell.ts";

const ORIGIN = { channel: "telegram", chatId: "11" };
const ROUTE = { channel: "telegram", to: "telegram:11", accountId: "work", threadId: 5 };
const REPLY = { channel: "telegram", to: "11", accountId: "work" };
const session = (chatType, context = ROUTE) => ({ chatType, delivery: { context } });
const SOMEONE_ELSE = session("direct", { ...ROUTE, to: "telegram:211" });

test.for([
  ["follows OpenClaw's reply into its thread", REPLY, session("group"), {}, ROUTE],
  ["stays silent in a group where OpenClaw did", undefined, session("group"), {}, undefined],
  ["tells a direct chat whose channel reports no sends", undefined, session("direct"), {}, ROUTE],
  ["obeys the session's send policy", undefined, { ...session("direct"), sendPolicy: "deny" }, {}, undefined],
  ["obeys the config's send policy", undefined, session("direct"), { session: { sendPolicy: {} } }, undefined],
  ["follows the reply when someone else wrote last", REPLY, SOMEONE_ELSE, {}, REPLY],
  ["never tells someone else", undefined, SOMEONE_ELSE, {}, undefined],
])("%s", ([, reply, entry, config, chat]) => {
  expect(chatToTell(ORIGIN, reply, entry, config)).toEqual(chat);
});

test("a failure in web chat is not sent to the session's channel", () => {
  expect(chatToTell({ channel: "webchat", chatId: "11" }, undefined, session("direct"), {})).toBeUndefined();
});

test("a message to another chat is not the reply", () => {
  const others = [{ to: "211" }, { channel: "signal" }, { sessionKey: "other" }];
  expect(others.map((other) => isReplyTo(ORIGIN, "own", { ...REPLY, ...other }))).toEqual([false, false, false]);
  expect(isReplyTo(ORIGIN, "own", REPLY)).toBe(true);
});
