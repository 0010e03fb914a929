import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { relayOrigin } from "../config/routes.ts";
import { writeWhole } from "../system/write-whole.ts";
import type { Target } from "./targets.ts";
import type { UpstreamRequest } from "./upstream.ts";

const diversionSchema = z.object({ marker: z.string().min(16), port: z.int(), expiresAt: z.number() });

/**
 * While `drill` runs, requests that contain its marker go to its faulty provider on loopback. It is a file in the
 * owner-only home, so nobody else can ask for one.
 */
export type Diversion = z.output<typeof diversionSchema>;

export function diversionPath(home: string): string {
  return join(home, "drill.json");
}

export function readDiversion(home: string): Diversion | undefined {
  const file = diversionPath(home);
  return existsSync(file) ? diversionSchema.parse(JSON.parse(readFileSync(file, "utf8"))) : undefined;
}

export function startDiversion(home: string, diversion: Diversion): Disposable {
  writeWhole(diversionPath(home), JSON.stringify(diversion), { mode: 0o600 });
  return { [Symbol.dispose]: () => rmSync(diversionPath(home), { force: true }) };
}

/** The drill's provider gets no credential, and its faults count against no real provider. */
export function divert(
  { marker, port, expiresAt }: Diversion,
  target: Target,
  request: UpstreamRequest,
): { target: Target; outgoing: UpstreamRequest } | undefined {
  if (Date.now() > expiresAt || !request.body?.includes(marker)) return undefined;
  const place = { origin: relayOrigin(port), host: "127.0.0.1" };
  const { traceparent } = request.headers;
  const headers = { "content-type": "application/json", ...(traceparent && { traceparent }) };
  return { target: { ...target, ...place, simulated: true }, outgoing: { ...request, ...place, headers } };
}
