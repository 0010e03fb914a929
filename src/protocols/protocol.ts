import type { JsonObject } from "./json.ts";
import type { Tokens } from "./reply.ts";

export type ProtocolName = "chat" | "responses" | "messages" | "ollama";

/** What every wire format is read into. */
export type ReplyEvent =
  | { type: "text"; text: string }
  | { type: "reasoning"; text: string }
  | ToolCallEvent
  /** Content that is passed on unchecked: a refusal, an image, a server-side tool's work. */
  | { type: "other" }
  /** `limited`: a token limit or a filter ended the reply, which explains whatever it lacks. */
  | { type: "finish"; limited: boolean; announcesCall?: boolean; atStopSequence?: boolean }
  /** The provider's counts so far, cached input included. Zero for one that it does not give here. */
  | ({ type: "tokens" } & Tokens)
  /** A frame with only the token counts, which comes after all content. */
  | { type: "usage" }
  /** The stream's closing marker. */
  | { type: "end" }
  | { type: "error"; body: string }
  | { type: "malformed" };

/** One piece of a call. The pieces of a call share a `slot`. */
export interface ToolCallEvent {
  type: "tool-call";
  slot: unknown;
  id?: string;
  name?: string;
  argumentsText: string;
  /** These are all the arguments, not the next piece. */
  whole?: boolean;
}

export type Emit = (event: ReplyEvent) => void;

export type HistoryItem =
  | { type: "user"; text: string }
  | { type: "assistant" }
  | { type: "call"; id: string; name: string; argumentsText: string }
  | { type: "result"; id: string; text: string; flaggedAsError: boolean };

/** An error of our own, to be written in a protocol's shape. */
export interface WireError {
  status: number;
  code: string;
  message: string;
}

export interface Protocol {
  name: ProtocolName;
  path: RegExp;
  framing: "sse" | "ndjson";
  streamsByDefault: boolean;
  /** Whether clients reject a stream that has a finish reason but no closing marker. */
  needsEnd: boolean;
  /** SSE events that carry no content and are too large to parse for nothing. */
  skippedEvents?: ReadonlySet<string>;
  /** The request's messages, in the protocol's own shape. */
  messagesOf(request: JsonObject): unknown[];
  readMessage(message: JsonObject): HistoryItem[];
  createFrameReader(emit: Emit): (frame: JsonObject) => void;
  /** Reads a reply that was not streamed. False if it is no reply of this protocol. */
  readDocument(document: JsonObject, emit: Emit): boolean;
  errorBody(error: WireError): JsonObject;
  /** The SSE event name under which `errorBody` is sent in a stream. */
  errorEvent?: string;
}
