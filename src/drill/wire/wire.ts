import type { JsonObject } from "../../protocols/json.ts";

/** What a simulated model says. */
export interface Reply {
  reasoning?: string;
  text?: string;
  call?: { name: string; argumentsText: string };
  /** Characters in each streamed piece. */
  pieceLength?: number;
}

/** A stream's frames, in the groups between which a fault can strike. */
export interface Frames {
  opening: string[];
  content: string[];
  closing: string[];
  /** The closing of a provider that gives no finish reason. */
  closingWithoutFinish: string[];
}

export interface Tool {
  name: string;
  description: string;
  parameters: JsonObject;
}

/** One protocol as a provider writes it and a client asks for it, after the vendor's API reference. */
export interface Wire {
  path: string;
  contentType: string;
  keepAlive: string;
  request(prompt: string, tools: Tool[]): JsonObject;
  /** Appends a tool call and its result to a request. */
  withExchange(request: JsonObject, call: NonNullable<Reply["call"]>, result: string): JsonObject;
  frames(reply: Reply, model: string): Frames;
  document(reply: Reply, model: string, finished: boolean): JsonObject;
  error(type: string, message: string): JsonObject;
  errorFrame(type: string, message: string): string;
}

export function piecesOf(text: string | undefined, { pieceLength = 8 }: Reply): string[] {
  return text?.match(new RegExp(`.{1,${pieceLength}}`, "gsu")) ?? [];
}

export function sse(data: JsonObject): string {
  return `${typeof data.type === "string" ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
}

let ids = 0;

export function newId(prefix: string): string {
  return `${prefix}${String(++ids).padStart(24, "0")}`;
}

export function append(request: JsonObject, key: string, ...items: unknown[]): JsonObject {
  return { ...request, [key]: [...(request[key] as unknown[]), ...items] };
}
