import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { type Keyring, openKeyring } from "../access/keyring.ts";
import { followFile } from "../config/follow-file.ts";
import { PAGE_PATH } from "../config/page-url.ts";
import { HEALTH_PATH, LOOPBACK, readRoutes, routesPath } from "../config/routes.ts";
import type { Config } from "../config/schema.ts";
import type { JournalEvent } from "../journal/event.ts";
import { createJournal } from "../journal/journal.ts";
import { followContracts } from "../output/contracts/book.ts";
import { createLazyStore } from "../store/lazy-store.ts";
import { admit, behindToken, type Refusal, TOKEN_PATH, WITHHELD, WITHHELD_PATH } from "./admission.ts";
import { diversionPath, readDiversion } from "./diversion.ts";
import { forward } from "./forward.ts";
import { HabitBook } from "./habits.ts";
import { createHealth, READY_PATH } from "./health.ts";
import { createListeners } from "./listeners.ts";
import { Outages } from "./outages.ts";
import { limitDiscard, readBody, refuse } from "./refusals.ts";
import type { Relay } from "./relay.ts";
import { Runs } from "./runs.ts";
import { routerForRoutes, routerForUpstream } from "./targets.ts";
import { createUpstream } from "./upstream.ts";

export interface RelayOptions {
  home: string;
  port: number;
  /** Loopback if absent. */
  address?: string;
  /** Asked on each request, so that settings can change while the relay runs. */
  config(): Config;
  /** Served beside the routes that `setup` wrote. */
  upstream?: URL;
  warn(message: string): void;
  /** The home's tokens if absent. */
  keyring?: Keyring;
  /** Answers under `PAGE_PATH`, and checks tokens itself. */
  page?: RequestListener;
  onEvent?(event: JournalEvent): void;
  onRefusal?(refusal: Refusal, from: string | undefined): void;
}

export interface RunningRelay {
  port: number;
  listenAlso(address: string): Promise<unknown>;
  /** Writes the journal's waiting events now. */
  flush(): Promise<void>;
  /** Gives requests in flight up to `drainMs` to finish. */
  close(drainMs?: number): Promise<void>;
}

const SAVE_HABITS_MS = 10_000;
/** Turns must not wait for a database that does not answer. */
const LOAD_HABITS_MS = 500;
const NO_ROUTE: Refusal = {
  status: 404,
  code: "no_route",
  reason: "nothing is routed at this path. Run `clawmend setup`, or serve with --upstream",
};

export async function startRelay(options: RelayOptions): Promise<RunningRelay> {
  const { home, config, upstream, warn, page, onEvent, keyring = openKeyring(home, warn) } = options;
  const loadRoutes = () => {
    const list = readRoutes(home);
    return { list, find: routerForRoutes(list) };
  };
  const routes = followFile(routesPath(home), loadRoutes, { list: [], find: routerForRoutes([]) }, warn);
  const diversion = followFile(diversionPath(home), () => readDiversion(home), undefined, warn);
  const findUpstream = upstream && routerForUpstream(upstream);

  const store = createLazyStore(home);
  const { send, close: closeUpstream } = createUpstream();
  const journal = createJournal(store, warn);
  const habits = new HabitBook(store);
  const relay: Relay = {
    config,
    contracts: followContracts(home, warn).recent,
    routes: () => routes.recent().list,
    store,
    send,
    journal: {
      ...journal,
      record(event) {
        journal.record(event);
        onEvent?.(event);
      },
    },
    habits,
    outages: new Outages(),
    runs: new Runs(store),
    openRequests: 0,
  };
  await Promise.race([habits.load(), sleep(LOAD_HABITS_MS, undefined, { ref: false })]);
  const answerHealth = createHealth(relay, keyring, () => routes.now().list.map((route) => route.id));

  function turnAway(message: IncomingMessage, response: ServerResponse, refusal: Refusal): void {
    options.onRefusal?.(refusal, message.socket.remoteAddress);
    refuse(response, refusal.status, refusal.code, refusal.reason);
    limitDiscard(message);
  }

  function handle(message: IncomingMessage, response: ServerResponse): void {
    const { url = "", method, headers } = message;
    const [path = ""] = url.split("?", 1);
    // Ollama's clients ask for `/` too, but not for HTML.
    const wantsPage = path === "/" ? headers.accept?.includes("text/html") : `${path}/` === PAGE_PATH;
    if (page && wantsPage && method === "GET") response.writeHead(302, { location: `.${PAGE_PATH}` }).end();
    else if (!path.startsWith(PAGE_PATH) || path.startsWith(TOKEN_PATH)) relayRequest(message, response);
    else if (path === HEALTH_PATH || path === READY_PATH) void answerHealth(message, response, path === READY_PATH);
    else if (path === WITHHELD_PATH) turnAway(message, response, WITHHELD);
    else if (page) page(message, response);
    else turnAway(message, response, NO_ROUTE);
  }

  function relayRequest(message: IncomingMessage, response: ServerResponse): void {
    const admission = admit(message, keyring, config().web.url);
    if ("reason" in admission) {
      turnAway(message, response, admission);
      return;
    }
    const { url, prefix } = admission;
    const found = url.startsWith("/r/") ? (routes.recent().find(url) ?? routes.now().find(url)) : findUpstream?.(url);
    if (!found) {
      turnAway(message, response, NO_ROUTE);
      return;
    }
    const target = prefix === undefined ? found.target : behindToken(found.target, prefix);
    readBody(message, response, (body) => {
      const incoming = { target, path: found.path, message, body, diversion: diversion.recent() };
      forward(relay, incoming, response).catch((error) => {
        warn(`A request failed inside the relay: ${(error as Error).stack}`);
        if (response.headersSent) response.destroy();
        else refuse(response, 500, "internal", "the relay had an internal error");
      });
    });
  }

  const listeners = createListeners(handle);
  const port = await listeners.add(options.port, options.address ?? LOOPBACK);
  const saving = setInterval(() => habits.save(), SAVE_HABITS_MS).unref();

  return {
    port,
    listenAlso: (address) => listeners.add(port, address),
    flush: journal.flush,
    async close(drainMs = 0) {
      await listeners.close(drainMs);
      clearInterval(saving);
      await closeUpstream();
      await Promise.all([habits.save(), journal.flush()]);
      await store.close();
    },
  };
}
