import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";

/** Longer than any client keeps an idle connection, so that we never close one just as it is reused. */
const KEEP_ALIVE_MS = 120_000;

export interface Listeners {
  /** Resolves to the port. */
  add(port: number, address: string): Promise<number>;
  /** Frees the port at once, and gives requests in flight up to `drainMs` to finish. */
  close(drainMs: number): Promise<void>;
}

/** One handler on any number of addresses. */
export function createListeners(handle: RequestListener): Listeners {
  const servers: Server[] = [];
  return {
    async add(port, address) {
      const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, handle).listen(port, address);
      await once(server, "listening");
      servers.push(server);
      return (server.address() as AddressInfo).port;
    },
    async close(drainMs) {
      await Promise.all(servers.map((server) => drain(server, drainMs)));
    },
  };
}

async function drain(server: Server, drainMs: number): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  const force = setTimeout(() => server.closeAllConnections(), drainMs);
  await closed;
  for (const timer of [sweep, force]) clearTimeout(timer);
}
