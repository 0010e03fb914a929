import { createParser } from "eventsource-parser";
import { chatEditing } from "./editing/chat.ts";
import { type Change, type Editing, newId, type StreamEditor } from "./editing/editing.ts";
import { messagesEditing } from "./editing/messages.ts";
import { ollamaEditing } from "./editing/ollama.ts";
import { responsesEditing } from "./editing/responses.ts";
import { asString, isObject, type JsonObject, parseExactJson } from "./json.ts";
import type { Protocol, ProtocolName } from "./protocol.ts";
import { frameOf } from "./protocols.ts";
import type { Reply } from "./reply.ts";

const EDITINGS: Record<ProtocolName, Editing> = {
  chat: chatEditing,
  responses: responsesEditing,
  messages: messagesEditing,
  ollama: ollamaEditing,
};
const CONTENT_TYPES = { sse: "text/event-stream", ndjson: "application/x-ndjson" };

/** The reply with an id on each call that had none. */
export function withCallIds({ text, calls }: Reply): Reply {
  return { text, calls: calls.map((call) => ({ ...call, id: call.id || newId() })) };
}

/** A whole reply of our own. */
export function writeReply(
  protocol: Protocol,
  reply: Reply,
  { model, streamed }: { model: string; streamed: boolean },
): { contentType: string; body: Buffer } {
  const editing = EDITINGS[protocol.name];
  const change = { ...withCallIds(reply), reasoning: "" };
  if (!streamed) {
    const blank = Buffer.from(JSON.stringify(editing.blankDocument(model)));
    return { contentType: "application/json", body: editDocument(protocol, blank, change) };
  }
  const frames = editing.createStreamEditor().edit(editing.blankStream(model), change);
  const stream = frames.map((frame) => frameOf(protocol, frame, eventOf(protocol, frame))).join("");
  const body = Buffer.from(protocol.name === "chat" ? `${stream}data: [DONE]\n\n` : stream);
  return { contentType: CONTENT_TYPES[protocol.framing], body };
}

/** Rewrites a reply that came as one JSON document. */
export function editDocument(protocol: Protocol, bytes: Buffer, change: Change): Buffer {
  const document = parseExactJson(bytes.toString().trim());
  if (!isObject(document)) throw new Error("The reply is no JSON document, so it cannot be rewritten.");
  EDITINGS[protocol.name].editDocument(document, change);
  return Buffer.from(JSON.stringify(document));
}

/** Rewrites a stream from some point on, a few whole frames at a time. */
export class StreamRewriter {
  readonly #protocol: Protocol;
  readonly #editor: StreamEditor;

  /** `passed` is what the client has had of the stream as it was. */
  constructor(protocol: Protocol, passed: Buffer) {
    this.#protocol = protocol;
    this.#editor = EDITINGS[protocol.name].createStreamEditor();
    for (const frame of this.#read(passed).frames) this.#editor.passed(frame);
  }

  rewrite(bytes: Buffer, change: Change): Buffer {
    const protocol = this.#protocol;
    const { frames, events, rest } = this.#read(bytes);
    const edited = this.#editor.edit(frames, change);
    const written = edited.map((frame) => frameOf(protocol, frame, events.get(frame) ?? eventOf(protocol, frame)));
    return Buffer.from(written.join("") + rest);
  }

  /** `rest` is all that is no JSON object, ready to be sent: comments, `[DONE]`, an error in plain words. */
  #read(bytes: Buffer): { frames: JsonObject[]; events: Map<JsonObject, string | undefined>; rest: string } {
    const events = new Map<JsonObject, string | undefined>();
    const sse = this.#protocol.framing === "sse";
    let rest = "";
    const onEvent = ({ data, event }: { data: string; event?: string }): void => {
      const frame = parseExactJson(data);
      if (isObject(frame)) events.set(frame, event);
      else if (sse) rest += `${event ? `event: ${event}\n` : ""}${data.replace(/^/gm, "data: ")}\n\n`;
      else if (data.trim()) rest += `${data}\n`;
    };
    const onComment = (comment: string): void => {
      rest += `: ${comment}\n\n`;
    };
    if (sse) createParser({ onEvent, onComment }).feed(`${bytes}\n\n`);
    else for (const data of bytes.toString().split("\n")) onEvent({ data });
    return { frames: [...events.keys()], events, rest };
  }
}

function eventOf(protocol: Protocol, frame: JsonObject): string | undefined {
  return protocol.name === "chat" ? undefined : asString(frame.type);
}
