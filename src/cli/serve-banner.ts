import { pageUrl } from "../config/page-url.ts";
import { type Route, relayOrigin } from "../config/routes.ts";
import type { Config } from "../config/schema.ts";
import { signInLink } from "./page.ts";
import type { ServeOptions } from "./serve.ts";

const NOTHING_TO_PROTECT = `Nothing to protect yet. Next:
  clawmend setup                  route your OpenClaw through this relay
  clawmend serve --upstream URL   protect any client of one provider
  clawmend drill                  see each protection fire, with no OpenClaw needed`;

export interface Served {
  url: string;
  host: string;
  page: string;
  served: { path: string; upstream: string }[];
}

export function describeServed(config: Config, routes: Route[], upstream: URL | undefined): Served {
  // Only the origin is shown, since a path or a query may hold a key.
  const served = routes.map((route) => ({ path: `/r/${route.id}`, upstream: new URL(route.upstream).origin }));
  if (upstream) served.unshift({ path: "/v1", upstream: upstream.origin });
  return { url: relayOrigin(config.relay.port), served, host: config.relay.host, page: pageUrl(config) };
}

export function banner(home: string, { url, host, page, served }: Served, { managed }: ServeOptions): string {
  const lines = served.map(({ path, upstream }) => `  ${url}${path} → ${upstream}`);
  if (!url.includes(`//${host}:`)) lines.push(`Also listening on ${host}. Other machines need a token.`);
  lines.push(`The page: ${(!managed && linkForTerminal(home, page)) || `${page} (to sign in, run \`clawmend page\`)`}`);
  if (served.length === 0 && !managed) lines.push(NOTHING_TO_PROTECT);
  return [`clawmend is listening on ${url}`, ...lines].join("\n");
}

/** Anything but a terminal is a log, where a token must not go. */
function linkForTerminal(home: string, page: string): string | undefined {
  try {
    return process.stdout.isTTY ? signInLink(home, page).url : undefined;
  } catch {
    // `clawmend page` will say why.
    return undefined;
  }
}
