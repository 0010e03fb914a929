import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { followFile } from "../config/follow-file.ts";
import { HEALTH_PATH, type RelayHealth, readRoutes, routesPath } from "../config/routes.ts";
import type { Config } from "../config/schema.ts";
import { VERSION } from "../config/version.ts";
import { createJournal } from "../journal/journal.ts";
import { followContracts } from "../output/contracts/book.ts";
import { createLazyStore } from "../store/lazy-store.ts";
import { sendJson } from "./client.ts";
import { diversionPath, readDiversion } from "./diversion.ts";
import { forward } from "./forward.ts";
import { HabitBook } from "./habits.ts";
import { Outages } from "./outages.ts";
import { isForeign, readBody, refuse } from "./refusals.ts";
import type { Relay } from "./relay.ts";
import { Runs } from "./runs.ts";
import { routerForRoutes, routerForUpstream } from "./targets.ts";
import { createUpstream } from "./upstream.ts";

export interface RelayOptions {
  home: string;
  port: number;
  /** Asked on each request, so that settings can change while the relay runs. */
  config(): Config;
  /** Served beside the routes that `setup` wrote. */
  upstream?: URL;
  warn(message: string): void;
}

export interface RunningRelay {
  port: number;
  /** Writes the journal's waiting events now. */
  flush(): Promise<void>;
  /** Gives requests in flight up to `drainMs` to finish. */
  close(drainMs?: number): Promise<void>;
}

const SAVE_HABITS_MS = 10_000;
/** Longer than any client keeps an idle connection, so that we never close one just as it is reused. */
const KEEP_ALIVE_MS = 120_000;

export async function startRelay({ home, port, config, upstream, warn }: RelayOptions): Promise<RunningRelay> {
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
    journal,
    habits,
    outages: new Outages(),
    runs: new Runs(store),
  };
  await habits.load();

  function health(): RelayHealth {
    const ids = routes.now().list.map((route) => route.id);
    return { service: "clawmend", version: VERSION, pid: process.pid, routes: ids, journalError: journal.error() };
  }

  function handle(message: IncomingMessage, response: ServerResponse): void {
    const { url = "" } = message;
    const destination = url.startsWith("/r/")
      ? (routes.recent().find(url) ?? routes.now().find(url))
      : findUpstream?.(url);
    if (isForeign(message)) {
      refuse(response, 403, "foreign", "only programs on this machine are served, not other hosts or web pages");
    } else if (url === HEALTH_PATH) {
      sendJson(response, 200, health());
    } else if (!destination) {
      refuse(
        response,
        404,
        "no_route",
        "nothing is routed at this path. Run `clawmend setup`, or serve with --upstream",
      );
    } else {
      readBody(message, response, (body) => {
        forward(relay, { ...destination, message, body, diversion: diversion.recent() }, response).catch((error) => {
          warn(`A request failed inside the relay: ${(error as Error).stack}`);
          if (response.headersSent) response.destroy();
          else refuse(response, 500, "internal", "the relay had an internal error");
        });
      });
    }
  }

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, handle).listen(port, "127.0.0.1");
  await once(server, "listening");
  const saving = setInterval(() => habits.save(), SAVE_HABITS_MS).unref();

  return {
    port: (server.address() as AddressInfo).port,
    flush: journal.flush,
    async close(drainMs = 0) {
      const closed = new Promise((resolve) => server.close(resolve));
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const force = setTimeout(() => server.closeAllConnections(), drainMs);
      await closed;
      for (const timer of [saving, sweep, force]) clearTimeout(timer);
      await closeUpstream();
      await Promise.all([habits.save(), journal.flush()]);
      await store.close();
    },
  };
}
