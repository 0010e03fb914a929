import { setTimeout as sleep } from "node:timers/promises";
import { followFile } from "../config/follow-file.ts";
import { findHome } from "../config/home.ts";
import { configPath, loadConfig } from "../config/load.ts";
import { EVERY_ADDRESS, LOOPBACK, readRoutes } from "../config/routes.ts";
import { type Config, configSchema, type Delivery } from "../config/schema.ts";
import { noteServing } from "../config/serving.ts";
import { UsageError } from "../config/usage-error.ts";
import { keepReconciling } from "../effects/background.ts";
import { createLazyLedger } from "../effects/ledger.ts";
import { keepJournal } from "../journal/upkeep.ts";
import { readContracts } from "../output/contracts/book.ts";
import { startRelay } from "../relay/server.ts";
import { keepNotifying } from "../review/notify/keep-notifying.ts";
import { createLazyStore } from "../store/lazy-store.ts";
import { keepMemoryLow } from "../system/memory.ts";
import { listenBeside, planAccess } from "./serve-access.ts";
import { banner, describeServed } from "./serve-banner.ts";
import { onSignal, whenGone } from "./serve-ending.ts";
import { createServeLog, type ServeLog } from "./serve-log.ts";
import { lazyPage } from "./serve-page.ts";

export interface ServeOptions {
  port?: number;
  host?: string;
  upstream?: URL;
  deliver?: Delivery;
  stallTimeout?: number;
  managed?: boolean;
  json?: boolean;
}

const DRAIN_MS = 10_000;
/** The port is freed at once. What is still in flight belongs to the gateways of other profiles. */
const ORPHAN_DRAIN_MS = 15 * 60_000;
/** After the drain. A database that has gone silent must not keep us from ending. */
const LAST_WRITES_MS = 5000;

export async function serve(options: ServeOptions): Promise<void> {
  const log = createServeLog();
  await start(options, log).catch(log.failed);
}

async function start(options: ServeOptions, log: ServeLog): Promise<void> {
  const home = findHome();
  const parent = process.ppid;
  const { managed, upstream } = options;
  const warn = log.problem;
  // Under OpenClaw every turn depends on the relay, so a typo in our own file must not keep it from starting.
  const first = managed ? configSchema.parse({}) : loadConfig(home);
  const routes = managed ? [] : readRoutes(home).filter((route) => !route.retired);
  const [badContract] = managed ? [] : readContracts(home).errors;
  if (badContract) throw new UsageError(badContract);
  const file = followFile(configPath(home), () => loadConfig(home), first, warn);

  const { keyring, host } = planAccess({ home, flag: options.host, setting: file.now().relay.host, managed, warn });
  const listening = { host, port: options.port ?? file.now().relay.port };
  const config = withFlags(file.recent, options, listening);
  const stopping = new AbortController();
  const { signal } = stopping;
  const [ledger, store] = [createLazyLedger(home), createLazyStore(home)];
  const page = lazyPage({
    home,
    ledger,
    store,
    keyring,
    config,
    upstream,
    flush: (): Promise<void> => relay.flush(),
    log,
    signal,
  });
  const address = EVERY_ADDRESS.includes(host) ? host : LOOPBACK;
  const { port } = listening;
  const relay = await startRelay({ home, port, address, config, upstream, warn, keyring, page, ...log.hooks }).catch(
    (error) => {
      if (error.code !== "EADDRINUSE") throw error;
      throw new Error(`Port ${port} is taken, perhaps by a running relay: see \`clawmend status\`, or pass --port.`);
    },
  );
  listening.port = relay.port;
  if (host !== address) {
    const beside = listenBeside(relay, host, { managed, warn, signal });
    if (!managed) await beside.catch((error) => relay.close().then(() => Promise.reject(error)));
  }
  noteServing(home, listening);
  // A slip in the page or in a chore must not end the turns in flight.
  process.on("unhandledRejection", (error) =>
    warn(`Something failed; turns go on. ${(error as Error)?.stack ?? error}`),
  );

  const chores = [
    keepReconciling({ ledger, config: () => config().effects, warn, signal }),
    keepNotifying({ home, store, config, warn, signal }),
    keepJournal({ store, config: () => config().journal, warn, signal }),
  ];
  function stop(why: string, drainMs: number): void {
    log.info("stopping", why);
    stopping.abort();
    // The last connection to close moves SQLite's log into its file, which is all that people copy.
    const close = (): Promise<unknown> => Promise.allSettled([ledger.close(), store.close()]);
    const ended = Promise.allSettled([relay.close(drainMs), ...chores]).then(close);
    void Promise.race([ended, sleep(drainMs + LAST_WRITES_MS)]).then(() => process.exit());
  }
  onSignal((name) => stop(name, name === "SIGTERM" ? DRAIN_MS : 0));
  // A gateway that was killed leaves us behind, and the next one would use us without ever stopping us.
  if (managed) whenGone(parent, () => stop("the parent has ended", ORPHAN_DRAIN_MS));

  const served = describeServed(config(), routes, upstream);
  if (options.json) console.log(JSON.stringify(served));
  else if (!log.isJson) console.log(banner(home, served, options));
  log.started(served);
  keepMemoryLow();
}

/** The settings as they are in force, with the address that is really listened on, which links are made from. */
function withFlags(read: () => Config, flags: ServeOptions, listening: { host: string; port: number }): () => Config {
  let from: Config | undefined;
  let merged: Config;
  return () => {
    const config = read();
    if (config === from && merged.relay.port === listening.port) return merged;
    const { relay } = config;
    const stall = { ...relay.stall, timeout: flags.stallTimeout ?? relay.stall.timeout };
    merged = { ...config, relay: { ...relay, ...listening, deliver: flags.deliver ?? relay.deliver, stall } };
    from = config;
    return merged;
  };
}
