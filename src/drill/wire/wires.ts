import type { ProtocolName } from "../../protocols/protocol.ts";
import { chatWire } from "./chat.ts";
import { messagesWire } from "./messages.ts";
import { ollamaWire } from "./ollama.ts";
import { responsesWire } from "./responses.ts";
import type { Wire } from "./wire.ts";

export const WIRES: Record<ProtocolName, Wire> = {
  chat: chatWire,
  responses: responsesWire,
  messages: messagesWire,
  ollama: ollamaWire,
};
