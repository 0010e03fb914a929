import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { HEALTH_PATH, type RelayHealth, relayOrigin } from "../../config/routes.ts";

export type RelayState = { url: string } & (
  | ({ state: "running" } & Omit<RelayHealth, "service">)
  | { state: "stopped" }
  /** Something listens on the port, and it is not a working relay. */
  | { state: "port_taken"; isSilent?: true }
);

const PROBE_MS = 2000;

export async function probeRelay(port: number): Promise<RelayState> {
  const url = relayOrigin(port);
  try {
    // An agent of its own, so that no proxy variable applies.
    const request = get(url + HEALTH_PATH, { agent: false, signal: AbortSignal.timeout(PROBE_MS) });
    const [response] = (await once(request, "response")) as [IncomingMessage];
    request.on("error", () => {});
    const { service, ...health } = (await json(response)) as RelayHealth;
    return service === "clawmend" ? { url, state: "running", ...health } : { url, state: "port_taken" };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ECONNREFUSED") return { url, state: "stopped" };
    return { url, state: "port_taken", ...(code === "ABORT_ERR" && { isSilent: true }) };
  }
}
