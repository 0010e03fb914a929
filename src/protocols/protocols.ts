import { chat } from "./chat.ts";
import { messages } from "./messages.ts";
import { ollama } from "./ollama.ts";
import type { Protocol, WireError } from "./protocol.ts";
import { responses } from "./responses.ts";

export const PROTOCOLS: readonly Protocol[] = [chat, responses, messages, ollama];

export function protocolOf(pathname: string): Protocol | undefined {
  return PROTOCOLS.find((protocol) => protocol.path.test(pathname));
}

export function frameOf(protocol: Protocol, data: unknown, event?: string): string {
  const json = JSON.stringify(data);
  if (protocol.framing === "ndjson") return `${json}\n`;
  return `${event ? `event: ${event}\n` : ""}data: ${json}\n\n`;
}

export function errorFrame(protocol: Protocol, error: WireError): string {
  return frameOf(protocol, protocol.errorBody(error), protocol.errorEvent);
}
