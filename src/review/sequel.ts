import type { Words } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { redact } from "../journal/redact.ts";
import { asCode } from "./digest.ts";

const LONGEST_QUOTE = 400;

/** What has come of a decision so far. Its text may go to a chat, so all that others wrote is `quoted`. */
export interface Sequel {
  state: "waiting" | "done" | "owner_must_act" | "failed";
  text: Words;
  /** The output that was accepted. */
  accepted?: string;
}

export function quoted(text: string): string {
  return asCode(oneLine(redact(text), LONGEST_QUOTE));
}

export function timeOf(at: number): string {
  return `${new Date(at).toISOString().slice(0, 19).replace("T", " ")} UTC`;
}

export function chatOf(sessionKey: string, origin?: { channel: string; chatId: string }): Words {
  if (!origin) return { en: `the chat of session ${quoted(sessionKey)}`, zh: `会话 ${quoted(sessionKey)} ` };
  const chat = quoted(`${origin.channel}:${origin.chatId.replace(`${origin.channel}:`, "")}`);
  return { en: `the chat ${chat}`, zh: `对话 ${chat} ` };
}
