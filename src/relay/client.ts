import type { ServerResponse } from "node:http";
import type { Protocol, WireError } from "../protocols/protocol.ts";
import { errorFrame } from "../protocols/protocols.ts";
import type { Attempt } from "./attempt.ts";
import type { Headers } from "./headers.ts";

/** Node's `fetch` gives up after 300 s without headers, and an interim response starts that clock again. */
const STILL_WORKING_MS = 240_000;
/** A client may discard what it has not read once the connection breaks, so it gets a moment to read the error. */
const READ_ERROR_MS = 250;

/** The caller's side of a model request. */
export class Client {
  readonly #response: ServerResponse;
  readonly #protocol: Protocol;
  readonly #reassure: NodeJS.Timeout;
  /** The attempt whose reply the client has begun to receive. */
  source: Attempt | undefined;
  /** The client reads more slowly than the provider writes. */
  congested = false;
  gone: boolean;
  onHangUp: (() => void) | undefined;

  constructor(response: ServerResponse, protocol: Protocol) {
    this.#response = response;
    this.#protocol = protocol;
    this.gone = response.destroyed;
    this.#reassure = setInterval(() => {
      if (!response.headersSent && !response.destroyed) response.writeProcessing();
      else clearInterval(this.#reassure);
    }, STILL_WORKING_MS).unref();
    response.on("close", () => {
      clearInterval(this.#reassure);
      this.gone = true;
      this.onHangUp?.();
    });
  }

  /** Passes on what the attempt has so far, unless the client is already receiving another. */
  release(attempt: Attempt): void {
    if (this.source === undefined) {
      this.source = attempt;
      const { "content-length": _, ...headers } = attempt.headers;
      this.#response.writeHead(attempt.status, headers);
    }
    if (this.source !== attempt || this.#response.write(attempt.take()) || this.congested) return;
    this.congested = true;
    attempt.pause();
    this.#response.once("drain", () => {
      this.congested = false;
      attempt.resume();
    });
  }

  /** Passes on the rest of the attempt, and ends. */
  deliver(attempt: Attempt, moreHeaders?: Headers): void {
    const body = attempt.take();
    if (this.source === undefined) {
      this.#response.writeHead(attempt.status, { ...attempt.headers, ...moreHeaders, "content-length": body.length });
    }
    this.#response.end(body);
  }

  /** Ends with a reply that no provider wrote. */
  sendOwn({ contentType, body }: { contentType: string; body: Buffer }): void {
    this.#response.writeHead(200, { "content-type": contentType, "content-length": body.length }).end(body);
  }

  /** Passes on a stream that ends in the provider's own error. Clients ignore some of those, so it is also cut. */
  deliverBroken(attempt: Attempt): void {
    this.release(attempt);
    this.#cut();
  }

  /** Ends with an error of our own: a status if there is still time for one, otherwise a broken stream. */
  fail(error: WireError, headers?: Headers): void {
    if (this.source === undefined) {
      sendJson(this.#response, error.status, this.#protocol.errorBody(error), headers);
      return;
    }
    this.#response.write(errorFrame(this.#protocol, error));
    this.#cut();
  }

  #cut(): void {
    setTimeout(() => this.#response.socket?.destroySoon(), READ_ERROR_MS);
  }
}

export function sendJson(response: ServerResponse, status: number, value: unknown, headers?: Headers): void {
  const body = Buffer.from(JSON.stringify(value));
  response.writeHead(status, { "content-type": "application/json", "content-length": body.length, ...headers });
  response.end(body);
}
