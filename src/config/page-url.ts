import { relayOrigin } from "./routes.ts";
import type { Config } from "./schema.ts";

/** All that `serve` answers itself is under it, so that no provider's path is hidden. */
export const PAGE_PATH = "/_clawmend/";

/** Ends in a slash. */
export function pageUrl({ web, relay }: Pick<Config, "web" | "relay">): string {
  return (web.url?.replace(/\/+(?:_clawmend\/*)?$/, "") ?? relayOrigin(relay.port)) + PAGE_PATH;
}

/** It holds no token, and opening it decides nothing. */
export function itemUrl(config: Pick<Config, "web" | "relay">, item: number): string {
  return `${pageUrl(config)}#/review/${item}`;
}
