import type { Transform } from "node:stream";
import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { isLoopback } from "../config/addresses.ts";
import { DECODERS } from "./decoders.ts";
import { defuse, endToEnd, type Headers, type IncomingHeaders } from "./headers.ts";

export interface UpstreamRequest {
  origin: string;
  host: string;
  path: string;
  method: string;
  headers: Headers;
  body: Buffer | null;
}

export interface UpstreamListener {
  /** The connection stands and the request is about to be written. */
  onSent(): void;
  onHeaders(status: number, headers: Headers): void;
  onData(chunk: Buffer): void;
  onEnd(): void;
  onError(error: unknown): void;
}

/** After `abort`, the listener hears nothing more. */
export interface UpstreamCall {
  abort(): void;
  pause(): void;
  resume(): void;
}

export type Send = (request: UpstreamRequest, listener: UpstreamListener) => UpstreamCall;

const ABORTED = new Error("The relay no longer needs this reply");

export function createUpstream(): { send: Send; close(): Promise<unknown> } {
  // The relay finds stalls itself. Over HTTP/2 a second attempt would share the stalled one's connection.
  const options = { headersTimeout: 0, bodyTimeout: 0, allowH2: false };
  const direct = new Agent(options);
  const byEnvironment = new EnvHttpProxyAgent(options);
  return {
    send(request, listener) {
      const call = new Call(listener);
      const { origin, path, method, headers, body } = request;
      (isLoopback(request.host) ? direct : byEnvironment).dispatch({ origin, path, method, headers, body }, call);
      return call;
    },
    close: () => Promise.all([direct.destroy(), byEnvironment.destroy()]),
  };
}

/** Hands on a response decompressed, and all that one read of the socket brought as one chunk. */
class Call implements Dispatcher.DispatchHandler, UpstreamCall {
  #listener: UpstreamListener | undefined;
  #controller: Dispatcher.DispatchController | undefined;
  #decoder: Transform | undefined;
  #batch: Buffer[] = [];
  #over = false;

  constructor(listener: UpstreamListener) {
    this.#listener = listener;
  }

  abort(): void {
    this.#listener = undefined;
    this.#decoder?.destroy();
    if (!this.#over) this.#controller?.abort(ABORTED);
  }

  pause(): void {
    this.#controller?.pause();
  }

  resume(): void {
    if (!this.#over) this.#controller?.resume();
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    if (this.#listener) this.#listener.onSent();
    else controller.abort(ABORTED);
  }

  onResponseStart(_: unknown, status: number, received: IncomingHeaders): void {
    if (status < 200) return;
    const headers = endToEnd(received);
    defuse(headers);
    this.#decoder = DECODERS.get(headers["content-encoding"])
      ?.stream()
      .on("data", (chunk: Buffer) => this.#collect(chunk))
      .on("end", () => this.#finish())
      .on("error", (error) => this.#finish(error));
    if (this.#decoder) {
      delete headers["content-encoding"];
      delete headers["content-length"];
    }
    this.#listener?.onHeaders(status, headers);
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    if (this.#decoder) this.#decoder.write(chunk);
    else this.#collect(chunk);
  }

  onResponseEnd(): void {
    this.#over = true;
    if (this.#decoder) this.#decoder.end();
    else this.#finish();
  }

  onResponseError(_: unknown, error: Error): void {
    this.#over = true;
    // undici may fail a request before `dispatch` has returned.
    queueMicrotask(() => this.#finish(error));
  }

  #collect(chunk: Buffer): void {
    if (this.#batch.push(chunk) === 1) queueMicrotask(this.#flush);
  }

  readonly #flush = (): void => {
    const batch = this.#batch;
    if (batch[0] === undefined) return;
    this.#batch = [];
    this.#listener?.onData(batch.length === 1 ? batch[0] : Buffer.concat(batch));
  };

  #finish(error?: Error): void {
    this.#flush();
    const listener = this.#listener;
    this.abort();
    if (error) listener?.onError(error);
    else listener?.onEnd();
  }
}
