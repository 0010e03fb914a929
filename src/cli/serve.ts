import { followFile } from "../config/follow-file.ts";
import { findHome } from "../config/home.ts";
import { configPath, loadConfig } from "../config/load.ts";
import { readRoutes, relayOrigin } from "../config/routes.ts";
import { type Config, configSchema, type Delivery } from "../config/schema.ts";
import { UsageError } from "../config/usage-error.ts";
import { keepReconciling } from "../effects/background.ts";
import { createLazyLedger } from "../effects/ledger.ts";
import { readContracts } from "../output/contracts/book.ts";
import { startRelay } from "../relay/server.ts";

export interface ServeOptions {
  port?: number;
  upstream?: URL;
  deliver?: Delivery;
  stallTimeout?: number;
  managed?: boolean;
  json?: boolean;
}

const DRAIN_MS = 10_000;
/** The port is freed at once. What is still in flight belongs to the gateways of other profiles. */
const ORPHAN_DRAIN_MS = 15 * 60_000;
const PARENT_CHECK_MS = 1000;

const NOTHING_TO_PROTECT = `Nothing to protect yet. Next:
  clawmend setup                  route your OpenClaw through this relay
  clawmend serve --upstream URL   protect any client of one provider
  clawmend drill                  see each protection fire, with no OpenClaw needed`;

export async function serve(options: ServeOptions): Promise<void> {
  const home = findHome();
  const parent = process.ppid;
  const withFlags = ({ relay, ...config }: Config): Config => ({
    ...config,
    relay: {
      ...relay,
      deliver: options.deliver ?? relay.deliver,
      stall: { ...relay.stall, timeout: options.stallTimeout ?? relay.stall.timeout },
    },
  });
  // Under OpenClaw every turn depends on the relay, so a typo in our own file must not keep it from starting.
  const first = options.managed ? configSchema.parse({}) : loadConfig(home);
  const routes = options.managed ? [] : readRoutes(home).filter((route) => !route.retired);
  const [badContract] = options.managed ? [] : readContracts(home).errors;
  if (badContract) throw new UsageError(badContract);
  const config = followFile(configPath(home), () => withFlags(loadConfig(home)), withFlags(first), console.error);

  const port = options.port ?? config.now().relay.port;
  const { upstream } = options;
  const relay = await startRelay({
    home,
    port,
    config: config.recent,
    upstream,
    warn: console.error,
  }).catch((error) => {
    if (error.code !== "EADDRINUSE") throw error;
    throw new Error(`Port ${port} is taken, perhaps by a running relay: see \`clawmend status\`, or pass --port.`);
  });
  const stopping = new AbortController();
  const reconciling = keepReconciling({
    ledger: createLazyLedger(home),
    config: () => config.recent().effects,
    warn: console.error,
    signal: stopping.signal,
  });
  function stop(drainMs: number): void {
    stopping.abort();
    void Promise.all([relay.close(drainMs), reconciling]).finally(() => process.exit());
  }
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop(signal === "SIGTERM" ? DRAIN_MS : 0));
  // A gateway that was killed leaves us behind, and the next one would use us without ever stopping us.
  if (options.managed) whenGone(parent, () => stop(ORPHAN_DRAIN_MS));

  const url = relayOrigin(relay.port);
  // Only the origin is shown, since a path or a query may hold a key.
  const served = routes.map((route) => ({ path: `/r/${route.id}`, upstream: new URL(route.upstream).origin }));
  if (upstream) served.unshift({ path: "/v1", upstream: upstream.origin });
  if (options.json) return console.log(JSON.stringify({ url, served }));
  const lines = served.map(({ path, upstream }) => `  ${url}${path} → ${upstream}`);
  if (lines.length === 0 && !options.managed) lines.push(NOTHING_TO_PROTECT);
  console.log([`clawmend is listening on ${url}`, ...lines].join("\n"));
}

function whenGone(pid: number, act: () => void): void {
  const timer = setInterval(() => {
    try {
      process.kill(pid, 0);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ESRCH") return;
      clearInterval(timer);
      act();
    }
  }, PARENT_CHECK_MS).unref();
}
