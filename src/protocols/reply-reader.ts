import { createParser } from "eventsource-parser";
import { FrameTemplate } from "./frame-template.ts";
import { asArray, asObject, isObject, type JsonObject, parseExactJson, parseJson } from "./json.ts";
import type { Emit, Protocol, ReplyEvent } from "./protocol.ts";

const LF = 10;
const CR = 13;
const NO_BYTES = Buffer.alloc(0);
const FRAME_END = { sse: /\n\r?\n/g, ndjson: /\n/g };

/**
 * Reads a reply's bytes into events. It goes by the bytes, not the content type: providers answer a streamed
 * request with one JSON document, and the reverse.
 */
export class ReplyReader {
  readonly #protocol: Protocol;
  readonly #emit: Emit;
  readonly #readFrame: (frame: JsonObject) => void;
  readonly #feed: (frame: string) => void;
  readonly #template = new FrameTemplate();
  /** The frame that is being read in full. */
  #frame = "";
  #eventsOfFrame: ReplyEvent[] = [];
  /** The start of a frame whose end has not come. */
  #partial: Buffer[] = [];
  /** All text so far, until a first frame shows that the reply is a stream. */
  #document: string | undefined = "";
  #isDocument = false;

  constructor(protocol: Protocol, emit: Emit) {
    this.#protocol = protocol;
    this.#emit = emit;
    this.#readFrame = protocol.createFrameReader((event) => this.#eventsOfFrame.push(event));
    this.#feed =
      protocol.framing === "sse"
        ? createParser({ onEvent: ({ data, event }) => this.#readData(data, event) }).feed
        : (line) => this.#readData(line.trim(), undefined);
  }

  /** No frame has come, so the bytes so far may be one document. */
  get unframed(): boolean {
    return this.#document !== undefined;
  }

  /** Returns the bytes of the frames that `chunk` completes, so that no caller ever forwards half a frame. */
  push(chunk: Buffer): Buffer {
    const end = this.#lastFrameEnd(chunk);
    if (end === 0) {
      this.#partial.push(chunk);
      return NO_BYTES;
    }
    const head = end === chunk.length ? chunk : chunk.subarray(0, end);
    const frames = this.#partial.length === 0 ? head : Buffer.concat([...this.#partial, head]);
    this.#partial = end === chunk.length ? [] : [chunk.subarray(end)];
    this.#readText(frames.toString());
    return frames;
  }

  /** Returns the bytes that `push` has not. */
  end(): Buffer {
    const rest = Buffer.concat(this.#partial);
    this.#partial = [];
    if (rest.length > 0) this.#readText(`${rest.toString()}\n\n`);
    if (this.#document !== undefined) this.#readDocument(this.#document.trim());
    return rest;
  }

  #lastFrameEnd(chunk: Buffer): number {
    let at = chunk[chunk.length - 1] === LF ? chunk.length - 1 : chunk.lastIndexOf(LF);
    if (this.#protocol.framing === "ndjson") return at + 1;
    for (; at >= 0; at = at === 0 ? -1 : chunk.lastIndexOf(LF, at - 1)) {
      const before = this.#byteAt(chunk, at - 1);
      if (before === LF || (before === CR && this.#byteAt(chunk, at - 2) === LF)) return at + 1;
    }
    return 0;
  }

  /** A negative index reaches back into earlier chunks, by two bytes at most. */
  #byteAt(chunk: Buffer, index: number): number | undefined {
    if (index >= 0) return chunk[index];
    return this.#partial
      .slice(-2)
      .flatMap((earlier) => [...earlier.subarray(-2)])
      .at(index);
  }

  #readText(text: string): void {
    if (this.#document !== undefined) this.#document += text;
    for (let at = 0; at < text.length && !this.#isDocument; ) {
      const afterRun = this.#template.read(text, at, this.#emit);
      at = afterRun > at ? afterRun : this.#readInFull(text, at);
    }
  }

  /** Returns where the frame ends. */
  #readInFull(text: string, start: number): number {
    const frameEnd = FRAME_END[this.#protocol.framing];
    frameEnd.lastIndex = start;
    const end = frameEnd.test(text) ? frameEnd.lastIndex : text.length;
    this.#frame = text.slice(start, end);
    this.#feed(this.#frame);
    // A slice keeps all the text that it was cut from.
    this.#frame = "";
    return end;
  }

  #readData(data: string, event: string | undefined): void {
    const sse = this.#protocol.framing === "sse";
    if (sse) this.#document = undefined;
    if (event === "error") {
      this.#emit({ type: "error", body: data });
    } else if (data.startsWith("{")) {
      if (event === undefined || !this.#protocol.skippedEvents?.has(event)) this.#readJson(data);
    } else if (data.startsWith("[DONE]")) {
      this.#emit({ type: "end" });
    } else if (data && !sse) {
      this.#unreadable();
    }
  }

  #readJson(data: string): void {
    // Where a call's arguments are an object, they are written out again.
    const frame =
      this.#protocol.framing === "ndjson" && data.includes('"tool_calls"') ? parseExactJson(data) : parseJson(data);
    if (!isObject(frame)) {
      this.#unreadable();
      return;
    }
    this.#document = undefined;
    const events: ReplyEvent[] = [];
    this.#eventsOfFrame = events;
    const watched = this.#template.watch(frame);
    if (isError(watched)) events.push({ type: "error", body: data });
    else this.#readFrame(watched);
    if (events.length === 1 && events[0]) this.#template.learn(this.#frame, data, events[0]);
    for (const event of events) this.#emit(event);
  }

  /** Before any frame, a bad line is the start of an HTML page or of indented JSON. */
  #unreadable(): void {
    if (this.#document === undefined) this.#emit({ type: "malformed" });
    else this.#isDocument = true;
  }

  #readDocument(text: string): void {
    // Nothing, or SSE comments alone.
    if (text === "" || text.startsWith(":")) return;
    const document = parseExactJson(text);
    if (document === undefined && text.startsWith("{")) {
      this.#emit({ type: "malformed" });
    } else if (isObject(document) && !isError(document) && this.#protocol.readDocument(document, this.#emit)) {
      this.#emit({ type: "end" });
    } else {
      this.#emit({ type: "error", body: text });
    }
  }
}

/** The shapes in which providers put an error under status 200. */
function isError(frame: JsonObject): boolean {
  const { error } = frame;
  // Some send a blank `error` beside a sound reply.
  if (error) return !isObject(error) || Object.values(error).some(Boolean);
  if (frame.type === "error" || frame.object === "error") return true;
  if (frame.base_resp) return Boolean(asObject(frame.base_resp).status_code);
  return (
    Boolean(frame.code) &&
    typeof (frame.message ?? frame.msg) === "string" &&
    frame.type === undefined &&
    asArray(frame.choices).length === 0
  );
}
