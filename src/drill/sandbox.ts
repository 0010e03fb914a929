import { EventEmitter, once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { asJsonText, asObject, parseJson } from "../protocols/json.ts";
import { listenOnLoopback, shutDown } from "./loopback.ts";

/** What becomes of a write. All but `refuse` and `drop` store it. */
export type Treatment =
  | "answer"
  | "withhold"
  | "reset"
  | "fail"
  | "refuse"
  | "drop"
  /** Stores it at once, and answers after the delay. */
  | { slowMs: number };

export interface StoredWrite {
  id: string;
  /** The `Idempotency-Key` header, without the quotes that the IETF draft puts around it. */
  key: string | null;
  /** JSON or a form as its fields, and anything else as text. */
  body: unknown;
}

export interface SandboxRequest {
  method: string;
  /** The path and the query. */
  url: string;
  headers: IncomingHttpHeaders;
  text: string;
}

/** A simulated service on loopback. Any path is a collection, which counts every duplicate. */
export interface Sandbox extends AsyncDisposable {
  origin: string;
  /** Treats the next writes to the path in this order, and the rest like the last. The default is `answer`. */
  treat(path: string, ...treatments: [Treatment, ...Treatment[]]): void;
  /** A repeat under a key gets the stored answer, 409 while the first is in flight, or 422 if its payload differs. */
  honourKeys(path: string): void;
  writes(path: string): StoredWrite[];
  /** Reads and writes, stored or not. */
  requests(path: string): SandboxRequest[];
  /** Waits until the path has stored its nth write, counting from 1. */
  written(path: string, nth?: number): Promise<StoredWrite>;
  /** Waits until the nth write has arrived, whatever becomes of it. */
  received(path: string, nth?: number): Promise<SandboxRequest>;
  stop(): Promise<void>;
}

interface Collection {
  treatments: Treatment[];
  writes: StoredWrite[];
  requests: SandboxRequest[];
  /** Only where keys are honoured. `write` is missing while the request is in flight. */
  keys?: Map<string, { text: string; write?: StoredWrite }>;
}

const WRITE_METHODS = new Set(["POST", "PUT", "PATCH"]);

export async function startSandbox(): Promise<Sandbox> {
  const collections = new Map<string, Collection>();
  const changes = new EventEmitter().setMaxListeners(0);
  const stopping = new AbortController();
  const { signal } = stopping;
  let stored = 0;

  function at(path: string): Collection {
    const collection = collections.get(path) ?? { treatments: [], writes: [], requests: [] };
    collections.set(path, collection);
    return collection;
  }

  async function until<Value>(find: () => Value | undefined): Promise<Value> {
    for (;;) {
      const found = find();
      if (found) return found;
      await once(changes, "change", { signal });
    }
  }

  function read({ pathname, searchParams }: URL, response: ServerResponse): void {
    const [, parent, id] = /^(.*)\/(obj_\d+)$/.exec(pathname) ?? [];
    if (id) {
      const write = at(parent || "/").writes.find((write) => write.id === id);
      answer(response, write ? 200 : 404, write ?? { error: "No such object" });
      return;
    }
    const matches = ({ key, body }: StoredWrite): boolean =>
      [...searchParams].every(([name, value]) => (name === "key" && key === value) || hasField(body, name, value));
    answer(response, 200, at(pathname).writes.filter(matches));
  }

  async function write(collection: Collection, request: SandboxRequest, response: ServerResponse): Promise<void> {
    const { treatments, keys } = collection;
    const { headers, text } = request;
    const key = headers["idempotency-key"]?.toString().replace(/^"(.*)"$/, "$1") ?? null;
    const earlier = key === null ? undefined : keys?.get(key);
    if (earlier) {
      if (earlier.text !== text) return answer(response, 422, { error: "This key came with another payload" });
      if (!earlier.write) return answer(response, 409, { error: "A request with this key is in flight" });
      return answer(response, 201, earlier.write);
    }

    const treatment = (treatments.length > 1 ? treatments.shift() : treatments[0]) ?? "answer";
    if (treatment === "drop") return;
    if (treatment === "refuse") return answer(response, 400, { error: "Refused" });
    if (key !== null) keys?.set(key, { text });
    const write = { id: `obj_${++stored}`, key, body: bodyOf(request) };
    collection.writes.push(write);
    changes.emit("change");
    if (typeof treatment === "object") await sleep(treatment.slowMs, undefined, { signal });
    if (key !== null) keys?.set(key, { text, write });

    if (treatment === "reset") response.socket?.resetAndDestroy();
    else if (treatment === "fail") answer(response, 500, { error: "Internal error" });
    else if (treatment !== "withhold") answer(response, 201, write);
  }

  const server = createServer(async (incoming, response) => {
    const { method = "", url = "", headers } = incoming;
    const text = await readText(incoming).catch(() => undefined);
    if (text === undefined) return;
    const parsed = URL.parse(`http://sandbox${url}`);
    if (!parsed) return answer(response, 400, { error: "Not a path" });
    const request = { method, url, headers, text };
    const collection = at(parsed.pathname);
    collection.requests.push(request);
    changes.emit("change");
    // Only a delay that `stop` cuts short can fail.
    if (WRITE_METHODS.has(method)) await write(collection, request, response).catch(() => response.destroy());
    else if (method === "GET" || method === "HEAD") read(parsed, response);
    else answer(response, 405, { error: "Method not allowed" });
  });
  const { origin } = await listenOnLoopback(server);

  async function stop(): Promise<void> {
    stopping.abort();
    await shutDown(server);
  }

  return {
    origin,
    treat(path, ...treatments) {
      at(path).treatments = treatments;
    },
    honourKeys(path) {
      at(path).keys ??= new Map();
    },
    writes: (path) => [...at(path).writes],
    requests: (path) => [...at(path).requests],
    written: (path, nth = 1) => until(() => at(path).writes[nth - 1]),
    received: (path, nth = 1) =>
      until(() => at(path).requests.filter(({ method }) => WRITE_METHODS.has(method))[nth - 1]),
    stop,
    [Symbol.asyncDispose]: stop,
  };
}

function answer(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/** `curl -d` calls everything a form, so JSON is tried first. */
function bodyOf({ headers, text }: SandboxRequest): unknown {
  const isForm = headers["content-type"]?.includes("x-www-form-urlencoded") && text.includes("=");
  return parseJson(text) ?? (isForm ? Object.fromEntries(new URLSearchParams(text)) : text);
}

function hasField(body: unknown, name: string, value: string): boolean {
  return Object.hasOwn(asObject(body), name) && asJsonText(asObject(body)[name]) === value;
}
