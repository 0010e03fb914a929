import type { ProviderSettings } from "./settings.ts";

export interface RouteUrl {
  id: string;
  port: number;
  /** The path after the id. */
  rest: string;
}

/** The route that a base URL points at, on whatever port. */
export function parseRouteUrl(baseUrl: string | undefined): RouteUrl | undefined {
  const [, port, id, rest = ""] = /^http:\/\/127\.0\.0\.1:(\d+)\/r\/([\w.-]+)(\/.*)?$/.exec(baseUrl ?? "") ?? [];
  return id === undefined ? undefined : { id, port: Number(port), rest };
}

export function routeOfModel(provider: ProviderSettings | undefined, model: string): RouteUrl | undefined {
  const row = provider?.models?.find(({ id }) => id.toLowerCase() === model.toLowerCase());
  return parseRouteUrl(row?.baseUrl ?? provider?.baseUrl);
}

export function routesOfProvider(provider: ProviderSettings | undefined): RouteUrl[] {
  return [provider, ...(provider?.models ?? [])].flatMap((holder) => parseRouteUrl(holder?.baseUrl) ?? []);
}
