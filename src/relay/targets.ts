import { isLocalHost } from "../config/addresses.ts";
import type { Route } from "../config/routes.ts";
import { rootsOf } from "../protocols/asking.ts";
import type { Headers } from "./headers.ts";

/** One configured upstream. A request chooses its path there, never its host. */
export interface Target {
  origin: string;
  host: string;
  /** The name before the model's in the journal. */
  provider: string;
  local: boolean;
  /** A request that was diverted to the drill's provider. */
  simulated?: boolean;
  /** Absent for `--upstream`. */
  route: Route | undefined;
  /** The providers that go down with this host. */
  providersOnHost: string[];
  /** Points a redirect within the provider back at the relay, or the client would drop its credential. */
  relocate(headers: Headers): Headers;
}

export interface Destination {
  target: Target;
  /** With the query. */
  path: string;
}

export type Router = (url: string) => Destination | undefined;

const ROUTE_PATH = /^\/r\/([\w.-]+)(\/.*)?$/;

export function routerForRoutes(routes: readonly Route[]): Router {
  const originOf = (route: Route): string => new URL(route.upstream).origin;
  const targets = new Map<string | undefined, Target>();
  for (const route of routes) {
    const onHost = routes.filter((other) => originOf(other) === originOf(route)).map((other) => other.provider);
    const target = targetOf(new URL(route.upstream), "", `/r/${route.id}`);
    targets.set(route.id, { ...target, provider: route.provider, route, providersOnHost: onHost });
  }
  return (url) => {
    const [, id, path = "/"] = ROUTE_PATH.exec(url) ?? [];
    const target = targets.get(id);
    return target && { target, path };
  };
}

/** Serves `/v1/…` from the upstream's base, whatever its version is called, and any other path beside it. */
export function routerForUpstream(upstream: URL): Router {
  const { versioned, unversioned } = rootsOf(upstream);
  const target = targetOf(upstream, versioned, "/v1");
  return (url) => {
    if (!url.startsWith("/")) return undefined;
    const path = /^\/v1(?:[/?]|$)/.test(url) ? versioned + url.slice("/v1".length) : unversioned + url;
    const query = upstream.search && (path.includes("?") ? "&" : "?") + upstream.search.slice(1);
    return { target, path: path + query };
  };
}

/** A model that the user named by its address. */
export function targetAt(upstream: URL): Target {
  return targetOf(upstream, "", "");
}

function targetOf(upstream: URL, remotePrefix: string, ownPrefix: string): Target {
  const { origin, hostname } = upstream;
  return {
    origin,
    host: hostname,
    provider: upstream.host,
    local: isLocalHost(hostname),
    route: undefined,
    providersOnHost: [],
    relocate({ location }): Headers {
      if (typeof location !== "string" || !/^(?:https?:|\/)/.test(location)) return {};
      const href = URL.parse(location, origin)?.href ?? location;
      const inside = origin + remotePrefix;
      return { location: href.startsWith(`${inside}/`) ? ownPrefix + href.slice(inside.length) : href };
    },
  };
}
