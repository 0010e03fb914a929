import type { Route } from "../config/routes.ts";
import type { RunFacts } from "../store/runs.ts";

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
  runFacts(): Promise<RunFacts | undefined>;
}

/** Puts back what OpenClaw leaves out of a request once its `baseUrl` is not the vendor's own. */
export async function restoreExtras(request: OutgoingRequest, _context: ExtrasContext): Promise<OutgoingRequest> {
  return request;
}
