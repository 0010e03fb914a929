import type { IncomingMessage, ServerResponse } from "node:http";
import { protocolOf } from "../protocols/protocols.ts";
import { readRequest, unloaded } from "../protocols/request.ts";
import { parseRequest } from "../protocols/request-json.ts";
import { answerRequest } from "./answer-request.ts";
import { Client } from "./client.ts";
import { type Diversion, divert } from "./diversion.ts";
import { endToEnd } from "./headers.ts";
import { passThrough } from "./pass-through.ts";
import { isCrowded, type Relay } from "./relay.ts";
import { decompressed } from "./request-body.ts";
import type { Destination } from "./targets.ts";
import { Turn } from "./turn.ts";
import type { UpstreamRequest } from "./upstream.ts";

export interface Incoming extends Destination {
  message: IncomingMessage;
  body: Buffer;
  diversion: Diversion | undefined;
}

/** Sends a model request through the attempt loop, and any other straight on. */
export async function forward(relay: Relay, incoming: Incoming, response: ServerResponse): Promise<void> {
  const { message, target, path, body, diversion } = incoming;
  const { "content-length": _, ...headers } = endToEnd(message.headers);
  const { method = "GET" } = message;
  const outgoing: UpstreamRequest = { origin: target.origin, host: target.host, path, method, headers, body };

  const protocol = method === "POST" ? protocolOf(path.split("?", 1)[0] ?? "") : undefined;
  // Forwarded unread, it would get past every contract.
  const plain = protocol && relay.contracts().length > 0 ? decompressed(body, headers["content-encoding"]) : undefined;
  const json = protocol && parseRequest(plain ?? body);
  // A background response is only queued by its request, so there is no reply to check.
  if (!protocol || !json || json.background === true) {
    return passThrough(relay, target, { ...outgoing, body: body.length > 0 ? body : null }, response);
  }

  if (plain) {
    outgoing.body = plain;
    delete headers["content-encoding"];
  }
  headers["accept-encoding"] = "identity";
  const read = readRequest(protocol, json);
  const request = isCrowded(relay) ? unloaded(read, () => parseRequest(plain ?? body) ?? {}) : read;
  const diverted = diversion && divert(diversion, target, outgoing);
  const client = new Client(response, protocol);
  const turn = new Turn(relay, { target, outgoing, request, ...diverted }, client);
  relay.openRequests++;
  // An `await` would hold on to all that has been parsed here.
  return answerRequest(client, turn).finally(() => relay.openRequests--);
}
