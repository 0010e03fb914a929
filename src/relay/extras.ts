import type { Route } from "../config/routes.ts";
import type { JsonObject } from "../protocols/json.ts";
import { restoreOpenAi } from "./extras/openai.ts";
import { restoreOpenRouter } from "./extras/openrouter.ts";
import type { Target } from "./targets.ts";
import type { UpstreamRequest } from "./upstream.ts";

/** A model request on its way to the provider. Header names are in lower case. */
export interface OutgoingRequest {
  headers: Record<string, string | string[]>;
  body: Buffer;
}

export interface ExtrasContext {
  route: Route;
  /** The path at the provider. */
  path: string;
  /** `body`, parsed. */
  json: Record<string, unknown>;
}

/**
 * Puts back what OpenClaw adds only for a vendor's literal host name. Everything else it still adds itself, because
 * setup tells it which vendor stands behind each route.
 */
export function restoreExtras(request: OutgoingRequest, { route, path, json }: ExtrasContext): OutgoingRequest {
  const { extras } = route;
  if (extras?.vendor === "openai" && path.endsWith("/responses")) {
    const restored = restoreOpenAi(json, extras);
    return withBody({ ...restored.headers, ...request.headers }, restored.json);
  }
  const restored = extras?.vendor === "openrouter" ? restoreOpenRouter(json, extras) : undefined;
  return restored ? withBody(request.headers, restored) : request;
}

export function withExtras(request: UpstreamRequest, { route }: Target, parsed: { body: JsonObject }): UpstreamRequest {
  const { headers, body, path } = request;
  if (!route?.extras || !body) return request;
  return { ...request, ...restoreExtras({ headers, body }, { route, path, json: parsed.body }) };
}

function withBody(headers: OutgoingRequest["headers"], json: object): OutgoingRequest {
  return { headers, body: Buffer.from(JSON.stringify(json)) };
}
