import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { setImmediate as nextLoop, setTimeout as sleep } from "node:timers/promises";
import { asObject, type JsonObject, parseJson } from "../protocols/json.ts";
import type { Protocol, ProtocolName } from "../protocols/protocol.ts";
import { readRequest } from "../protocols/request.ts";
import type { Frames, Reply, Wire } from "./wire/wire.ts";
import { WIRES } from "./wire/wires.ts";

/** Lets what was written reach the reader as a packet of its own. */
const SETTLE_MS = 30;

/** One model request at the simulated provider, and the ways to answer it. */
export class Exchange {
  readonly at = Date.now();
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  readonly text: string;
  readonly body: JsonObject;
  readonly protocol: ProtocolName;
  readonly wire: Wire;
  readonly model: string;
  readonly streamed: boolean;
  readonly toolNames: string[];
  readonly response: ServerResponse;
  /** All that `answer` sent, to compare with what a client got. */
  answered: string | undefined;

  constructor(protocol: Protocol, request: IncomingMessage, text: string, response: ServerResponse) {
    this.url = request.url ?? "";
    this.headers = request.headers;
    this.text = text;
    this.body = asObject(parseJson(text));
    this.protocol = protocol.name;
    this.wire = WIRES[protocol.name];
    ({ model: this.model, streamed: this.streamed, toolNames: this.toolNames } = readRequest(protocol, this.body));
    this.response = response;
  }

  /** The caller hung up before the response had ended. */
  get cancelled(): boolean {
    return this.response.destroyed && !this.response.writableEnded;
  }

  frames(reply: Reply): Frames {
    return this.wire.frames(reply, this.model);
  }

  start(): void {
    if (this.response.headersSent) return;
    this.response.writeHead(200, { "content-type": this.streamed ? this.wire.contentType : "application/json" });
    this.response.flushHeaders();
  }

  async write(frames: string[]): Promise<void> {
    this.start();
    for (const frame of frames) this.response.write(frame);
    await sleep(SETTLE_MS);
    // On a busy machine the timer can fire before a reader in this process has had its turn.
    await nextLoop();
  }

  async answer(reply: Reply, finished = true): Promise<void> {
    if (!this.streamed) {
      this.start();
      this.answered = JSON.stringify(this.wire.document(reply, this.model, finished));
      this.response.end(this.answered);
      return;
    }
    const { opening, content, closing, closingWithoutFinish } = this.frames(reply);
    const ending = (finished ? closing : closingWithoutFinish).join("");
    this.answered = opening.join("") + content.join("") + ending;
    await this.write([...opening, ...content]);
    this.response.end(ending);
  }

  /** Sends the reply up to a little before its end. */
  async answerPartly(reply: Reply): Promise<void> {
    if (!this.streamed) return this.write([JSON.stringify(this.wire.document(reply, this.model, true)).slice(0, -40)]);
    const { opening, content } = this.frames(reply);
    await this.write([...opening, ...(content.length > 1 ? content.slice(0, -1) : content)]);
  }

  respond(status: number, body: JsonObject | string, headers: Record<string, string> = {}): void {
    const isText = typeof body === "string";
    this.response.writeHead(status, { "content-type": isText ? "text/html" : "application/json", ...headers });
    this.response.end(isText ? body : JSON.stringify(body));
  }

  refuse(status: number, type: string, message: string, headers?: Record<string, string>): void {
    this.respond(status, this.wire.error(type, message), headers);
  }
}
