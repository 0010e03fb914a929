import { EVERY_ADDRESS, LOOPBACK } from "./routes.ts";
import type { Config } from "./schema.ts";

/** All that `serve` answers itself is under it, so that no provider's path is hidden. */
export const PAGE_PATH = "/_clawmend/";

/** Ends in a slash. */
export function pageUrl({ web, relay }: Pick<Config, "web" | "relay">): string {
  if (web.url) return web.url.replace(/\/+(?:_clawmend\/*)?$/, "") + PAGE_PATH;
  const host = EVERY_ADDRESS.includes(relay.host) ? LOOPBACK : relay.host;
  return `http://${host.includes(":") ? `[${host}]` : host}:${relay.port}${PAGE_PATH}`;
}

/** It holds no token, and opening it decides nothing. */
export function itemUrl(config: Pick<Config, "web" | "relay">, item: number): string {
  return `${pageUrl(config)}#/review/${item}`;
}
