import type { IncomingMessage, ServerResponse } from "node:http";
import type { Keyring } from "../access/keyring.ts";
import { bearerOf, callsLoopback, isCrossSite, isRemote } from "../access/visitor.ts";
import { HEALTH_PATH, type RelayHealth } from "../config/routes.ts";
import { VERSION } from "../config/version.ts";
import { redact } from "../journal/redact.ts";
import { FOREIGN } from "./admission.ts";
import { sendJson } from "./client.ts";
import { refuse } from "./refusals.ts";
import type { Relay } from "./relay.ts";
import { STORE_PATIENCE_MS, watchStore } from "./store-health.ts";

export const READY_PATH = `${HEALTH_PATH}/ready`;
/** OpenClaw and the watchdog take a slow answer for a dead relay. */
const QUICK_MS = 50;

/** Health is 200 for as long as turns can flow. Readiness is 503 unless the store works too. */
export function createHealth(relay: Relay, keyring: Keyring, routeIds: () => string[]) {
  const storeHealth = watchStore(relay.store);

  return async (message: IncomingMessage, response: ServerResponse, asksReady: boolean): Promise<void> => {
    const webUrl = relay.config().web.url;
    const mayRead = keyring.holderOf(bearerOf(message))?.rights.includes("read");
    const isStranger = !mayRead && isRemote(message, webUrl);
    if (isCrossSite(message, webUrl) || !(mayRead || isStranger || callsLoopback(message))) {
      return refuse(response, FOREIGN.status, FOREIGN.code, FOREIGN.reason);
    }
    const store = await storeHealth(asksReady ? STORE_PATIENCE_MS : QUICK_MS);
    const journalError = relay.journal.error();
    const isSound = journalError === undefined && (asksReady ? store.state === "up" : store.state !== "down");
    const status = isSound ? "ok" : "degraded";
    const health: RelayHealth = {
      service: "clawmend",
      status,
      version: VERSION,
      pid: process.pid,
      routes: routeIds(),
      store,
      journalError: journalError && redact(journalError),
    };
    const headers = { "cache-control": "no-store", "x-content-type-options": "nosniff" };
    sendJson(response, asksReady && !isSound ? 503 : 200, isStranger ? { status } : health, headers);
  };
}
