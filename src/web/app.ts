import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import type { Keyring } from "../access/keyring.ts";
import { bearerOf, callsOwnName, isCrossSite } from "../access/visitor.ts";
import { PAGE_PATH } from "../config/page-url.ts";
import type { Config } from "../config/schema.ts";
import type { LazyLedger } from "../effects/ledger.ts";
import type { Logger } from "../journal/log.ts";
import { limitDiscard } from "../relay/refusals.ts";
import type { LazyStore } from "../store/lazy-store.ts";
import type { Caller } from "./api/context.ts";
import { MOST_BODY_MB, REFUSALS, SAFETY_HEADERS } from "./app-answers.ts";
import { ASSETS, readAsset } from "./assets.ts";
import type { Refusal } from "./contract.ts";

export interface AppOptions {
  home: string;
  ledger: LazyLedger;
  store: LazyStore;
  keyring: Keyring;
  config(): Config;
  upstream?: URL;
  flush(): Promise<void>;
  log: Logger;
  /** Ends the open event streams, which would otherwise keep `serve` from stopping. */
  signal: AbortSignal;
}

type Env = { Bindings: HttpBindings; Variables: { caller: Caller } };

const RECHECK_MS = 200;
const API_PATH = `${PAGE_PATH}api`;

/** The page's files, its API and the metrics. Each part loads at the first request for it. */
export function createApp(options: AppOptions): RequestListener {
  const { home, ledger, store, keyring, config, upstream, flush, log, signal } = options;

  function refuse(c: Context<Env>, why: keyof typeof REFUSALS): Response {
    const { status, ...error } = REFUSALS[why];
    log.debug("refused", error.en, { status, from: c.env.incoming.socket.remoteAddress });
    limitDiscard(c.env.incoming);
    if (status === 401) c.header("www-authenticate", 'Bearer realm="clawmend"');
    return c.json({ error } satisfies Refusal, status);
  }

  /** Ends a response that outlives its token, or an event stream that outlives `serve`. */
  function keepChecking(c: Context<Env>, response: ServerResponse, secret: string | undefined): void {
    const timer = setInterval(() => {
      const isStream = c.finalized && c.res.headers.get("content-type")?.startsWith("text/event-stream");
      if (!keyring.holderOf(secret) || (signal.aborted && isStream) || response.destroyed) {
        clearInterval(timer);
        response.destroy();
      }
    }, RECHECK_MS).unref();
    response.once("close", () => clearInterval(timer));
  }

  const requireToken: MiddlewareHandler<Env> = async (c, next) => {
    const { incoming, outgoing } = c.env;
    if (isCrossSite(incoming, config().web.url)) return refuse(c, "crossSite");
    const secret = bearerOf(incoming);
    const holder = keyring.holderOf(secret);
    if (!holder) return refuse(c, "noToken");
    if (!holder.rights.includes("read")) return refuse(c, "mayNotRead");
    const caller = { name: holder.name, mayDecide: holder.rights.includes("decide") };
    const { method, path } = c.req;
    const isWrite = method !== "GET" && method !== "HEAD";
    if (isWrite && !caller.mayDecide) return refuse(c, "mayNotDecide");
    if (isWrite && !/^application\/json\s*(?:;|$)/i.test(c.req.header("content-type") ?? ""))
      return refuse(c, "notJson");
    c.set("caller", caller);
    keepChecking(c, outgoing, secret);
    if (!isWrite) return next();
    const body = await readLimited(incoming);
    if (!body) return refuse(c, "tooLarge");
    // The body may have taken long to come.
    if (!keyring.holderOf(secret)) return refuse(c, "noToken");
    c.req.raw = new Request(c.req.url, { method, headers: c.req.header(), body });
    await next();
    log.info("request", `${method} ${path}`, { by: caller.name, status: c.res.status });
  };

  const metrics = onDemand(async () => (await import("../journal/metrics.ts")).createMetrics(store));
  // Hono takes no routes once it has answered, so the API has a router of its own.
  const api = onDemand(async () => {
    const { createApi } = await import("./api/api.ts");
    return router()
      .use(requireToken)
      .route(API_PATH, createApi({ home, ledger, config, upstream, flush, warn: log.problem }));
  });

  function router(): Hono<Env> {
    const hono = new Hono<Env>();
    hono.notFound((c) => refuse(c, "notFound"));
    return hono.onError((error, c) => {
      log.problem(`A request to the page failed; turns go on. ${error.message}`);
      return refuse(c, "failed");
    });
  }

  const app = router();
  app.use(async (c, next) => {
    const { web, relay } = config();
    return callsOwnName(c.env.incoming, web.url, relay.host) ? next() : refuse(c, "unknownHost");
  });
  for (const { path, file, type } of ASSETS) {
    app.get(PAGE_PATH + path, async (c) => {
      // The API loads while the browser starts the script that will call it. A failure shows at that call.
      if (file.endsWith(".js")) c.env.outgoing.once("finish", () => api().catch(() => {}));
      return c.body(await readAsset(file), 200, { "content-type": type });
    });
  }
  app.get(`${PAGE_PATH}metrics`, requireToken, async (c) => {
    const figures = await metrics();
    return c.body(await figures.text(), 200, { "content-type": figures.contentType });
  });
  app.all(`${API_PATH}/*`, async (c) => (await api()).fetch(c.req.raw, c.env));

  // The relay shares this process, and keeps the real Request and Response.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false, autoCleanupIncoming: false });
  return (message, response) => {
    response.setHeaders(SAFETY_HEADERS);
    listener(message, response).catch(() => response.destroy());
  };
}

/** Nothing, if it is over the limit or breaks off. The rest is dropped unread, so that its sender gets the answer. */
function readLimited(message: IncomingMessage): Promise<Buffer<ArrayBuffer> | undefined> {
  const limit = MOST_BODY_MB * 2 ** 20;
  const chunks: Buffer[] = [];
  let size = 0;
  return new Promise((resolve) => {
    if (Number(message.headers["content-length"]) > limit || message.destroyed) return resolve(undefined);
    message.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > limit) resolve(undefined);
      else chunks.push(chunk);
    });
    message.on("end", () => resolve(Buffer.concat(chunks))).on("close", () => resolve(undefined));
  });
}

function onDemand<Value>(load: () => Promise<Value>): () => Promise<Value> {
  let loading: Promise<Value> | undefined;
  return () => {
    loading ??= load();
    return loading;
  };
}
