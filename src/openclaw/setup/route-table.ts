import { hash } from "node:crypto";
import type { Route } from "../../config/routes.ts";

/**
 * Replaces one install's routes. An id never changes its upstream and is never dropped: a gateway that has not
 * reloaded still sends that upstream's key to it.
 */
export function replaceRoutes(
  table: Route[],
  install: string,
  wanted: Omit<Route, "id" | "install">[],
): { table: Route[]; routes: Route[] } {
  const byId = new Map(
    table.map((route) => [route.id, route.install === install ? { ...route, retired: true } : route]),
  );
  const routes = wanted.map((route) => {
    const earlier = table.find(
      (old) => old.install === install && old.provider === route.provider && old.upstream === route.upstream,
    );
    const placed = { id: earlier?.id ?? freeId(route, byId), install, ...route };
    byId.set(placed.id, placed);
    return placed;
  });
  return { table: [...byId.values()], routes };
}

/** The id names its upstream, so another home's relay on the same port cannot send the key to a different one. */
function freeId({ provider, upstream }: Pick<Route, "provider" | "upstream">, taken: Map<string, Route>): string {
  const name = provider.replace(/[^\w-]+/g, "-").replace(/^-|-$/g, "") || "provider";
  const stem = `${name}-${hash("sha256", upstream).slice(0, 8)}`;
  let id = stem;
  for (let suffix = 2; taken.has(id); suffix++) id = `${stem}-${suffix}`;
  return id;
}
