import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { writeWhole } from "../system/write-whole.ts";
import { ensureHome } from "./home.ts";
import { UsageError } from "./usage-error.ts";

/** What the relay must put back, because OpenClaw adds it only for the vendor's literal host name. */
const extrasSchema = z.discriminatedUnion("vendor", [
  z.object({
    vendor: z.literal("openai"),
    /** Whether OpenAI's hosted search takes the place of OpenClaw's own tool. */
    hostedSearch: z.boolean(),
    /** By model: the token count at which OpenAI compacts the conversation. */
    compactAt: z.record(z.string(), z.number()),
  }),
  z.object({
    vendor: z.literal("openrouter"),
    /** By model, or `*`: which hosts OpenRouter may use. */
    preferences: z.record(z.string(), z.record(z.string(), z.unknown())),
  }),
]);

export type RouteExtras = z.output<typeof extrasSchema>;

const routeSchema = z.object({
  /** The path segment after `/r/`. */
  id: z.string().regex(/^[\w.-]+$/),
  /** The provider's id in OpenClaw. */
  provider: z.string(),
  /** The provider's own base URL. */
  upstream: z.url({ protocol: /^https?$/ }),
  /** How long the user let this provider stay silent before setup. The relay never cuts it off sooner. */
  patienceMs: z.number().optional(),
  /** Models that had an OpenClaw fallback at setup. Used only for requests that the plugin has not described. */
  modelsWithFallback: z.array(z.string()).optional(),
  extras: extrasSchema.optional(),
  /** The `openclaw.json` that it was made for. */
  install: z.string().optional(),
  /** The `timeoutSeconds` that setup wrote. */
  timeoutSeconds: z.number().optional(),
  /** No config points here any more. It is still served, since a running gateway may not have reloaded. */
  retired: z.boolean().optional(),
});

const routesFileSchema = z.object({ version: z.literal(1), routes: z.array(routeSchema) });

/** One provider that `setup` pointed at the relay. */
export type Route = z.output<typeof routeSchema>;

/** Routes are a file, not a table, so that turns flow while the database is broken. */
export function routesPath(home: string): string {
  return join(home, "routes.json");
}

export function readRoutes(home: string): Route[] {
  const file = routesPath(home);
  if (!existsSync(file)) return [];
  try {
    return routesFileSchema.parse(JSON.parse(readFileSync(file, "utf8"))).routes;
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new UsageError(`${file} cannot be read: ${reason}\nDelete it, and run clawmend setup to write it again.`);
  }
}

export function writeRoutes(home: string, routes: Route[]): void {
  ensureHome(home);
  writeWhole(routesPath(home), `${JSON.stringify({ version: 1, routes }, null, 2)}\n`, { mode: 0o600 });
}

export const HEALTH_PATH = "/_clawmend/health";

export interface StoreHealth {
  /** `unknown` until the database first answers or fails. */
  state: "up" | "down" | "unknown";
  error?: string;
}

/** The body of `GET HEALTH_PATH`. */
export interface RelayHealth {
  service: "clawmend";
  /** Turns flow in both. */
  status: "ok" | "degraded";
  version: string;
  pid: number;
  /** The ids of the routes that it serves. */
  routes: string[];
  store: StoreHealth;
  /** Why the journal cannot be written, while it cannot. */
  journalError?: string;
}

export const LOOPBACK = "127.0.0.1";
/** Either includes `LOOPBACK`. */
export const EVERY_ADDRESS = ["0.0.0.0", "::"];

export function relayOrigin(port: number): string {
  return `http://${LOOPBACK}:${port}`;
}

/** Keeps the upstream's own path, because OpenClaw decides from it whether to add `/v1`. */
export function routeBaseUrl(route: Route, port: number): string {
  return `${relayOrigin(port)}/r/${route.id}${new URL(route.upstream).pathname.replace(/\/+$/, "")}`;
}
