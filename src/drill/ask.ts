import { Agent, request } from "undici";
import type { JsonObject } from "../protocols/json.ts";
import type { ProtocolName } from "../protocols/protocol.ts";
import type { Tool } from "./wire/wire.ts";
import { WIRES } from "./wire/wires.ts";

export const READ_TOOL: Tool = {
  name: "read",
  description: "Read a file",
  parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
};

/** Not the global one, which may be set to use a proxy. */
const dispatcher = new Agent();

export interface Question {
  protocol: ProtocolName;
  model: string;
  stream?: boolean;
  /** Laid over a one-message request that offers `READ_TOOL`. */
  body?: JsonObject;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** Called as each part of the response arrives, with all of it so far. */
  onText?(soFar: string): void;
}

/** A response as it came over the wire. */
export interface Heard {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  text: string;
  /** The connection broke before the response had ended. */
  broken: boolean;
}

export function bodyOf({ protocol, model, stream = true, body }: Question): string {
  return JSON.stringify({ model, stream, ...WIRES[protocol].request("What is in notes.txt?", [READ_TOOL]), ...body });
}

/** A plain client that never retries, so that whatever it gets is the relay's doing. */
export async function ask(origin: string, question: Question): Promise<Heard> {
  const response = await request(origin + WIRES[question.protocol].path, {
    dispatcher,
    method: "POST",
    headers: { "content-type": "application/json", ...question.headers },
    body: bodyOf(question),
    signal: question.signal,
  });
  const heard: Heard = { status: response.statusCode, headers: response.headers, text: "", broken: false };
  const decoder = new TextDecoder();
  try {
    for await (const chunk of response.body) {
      heard.text += decoder.decode(chunk, { stream: true });
      question.onText?.(heard.text);
    }
  } catch {
    heard.broken = true;
  }
  return heard;
}
