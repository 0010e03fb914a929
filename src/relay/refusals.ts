import type { IncomingMessage, ServerResponse } from "node:http";
import { chat } from "../protocols/chat.ts";
import type { JsonObject } from "../protocols/json.ts";
import { sendJson } from "./client.ts";

export const MAX_BODY_BYTES = 64 * 1024 * 1024;
/** How long a refused body is discarded, so that its sender gets to read the answer. */
const DISCARD_MS = 5000;

function errorBody(status: number, code: string, reason: string): JsonObject {
  return chat.errorBody({ status, code: `clawmend_${code}`, message: `clawmend: ${reason}.` });
}

export function refuse(response: ServerResponse, status: number, code: string, reason: string): void {
  sendJson(response, status, errorBody(status, code, reason));
}

/** Node would otherwise take in a stranger's body for as long as it keeps coming. */
export function limitDiscard(request: IncomingMessage): void {
  const giveUp = setTimeout(() => request.complete || request.destroy(), DISCARD_MS).unref();
  request.once("close", () => clearTimeout(giveUp));
}

/** Calls `onBody` with the whole body, or answers 413 as soon as it is known to be too large. */
export function readBody(request: IncomingMessage, response: ServerResponse, onBody: (body: Buffer) => void): void {
  let chunks: Buffer[] = [];
  let size = 0;
  const tooLarge = (): void => {
    chunks = [];
    request.removeAllListeners("data").removeAllListeners("end").resume();
    const body = JSON.stringify(
      errorBody(413, "too_large", "the request is over the limit of 64 MB, and was not sent on"),
    );
    // Ending the response could close the connection under a client that reads only once it has sent everything.
    response.writeHead(413, { "content-type": "application/json", "content-length": body.length }).write(body);
    limitDiscard(request);
    request.on("end", () => response.end());
  };
  if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) {
    tooLarge();
    return;
  }
  request.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BODY_BYTES) tooLarge();
  });
  request.on("end", () => {
    const body = chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks, size);
    chunks = [];
    onBody(body);
  });
}
