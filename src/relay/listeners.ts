import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo, Socket } from "node:net";

/** Longer than any client keeps an idle connection, so that we never close one just as it is reused. */
const KEEP_ALIVE_MS = 120_000;
const SWEEP_MS = 50;

export interface Listeners {
  /** Resolves to the port. */
  add(port: number, address: string): Promise<number>;
  /** Frees the port at once, and gives requests in flight up to `drainMs` to finish. */
  close(drainMs: number): Promise<void>;
}

/** One handler on any number of addresses. */
export function createListeners(handle: RequestListener): Listeners {
  const servers: Server[] = [];
  const sockets = new Set<Socket>();
  return {
    async add(port, address) {
      const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, handle).listen(port, address);
      // A client that asks first is told to send its body only once we read it, so a refused one never does.
      server.on("checkContinue", (message, response) => {
        message.once("resume", () => response.headersSent || response.writeContinue());
        handle(message, response);
      });
      server.on("connection", (socket) => {
        sockets.add(socket);
        socket.once("close", () => sockets.delete(socket));
      });
      await once(server, "listening");
      servers.push(server);
      return (server.address() as AddressInfo).port;
    },
    async close(drainMs) {
      const closed = Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
      const sweep = setInterval(() => {
        for (const server of servers) server.closeIdleConnections();
        // A browser opens connections ahead of need, and Node does not count those as idle.
        for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
      }, SWEEP_MS);
      const force = setTimeout(() => {
        for (const socket of sockets) socket.destroy();
      }, drainMs);
      await closed;
      for (const timer of [sweep, force]) clearTimeout(timer);
    },
  };
}
