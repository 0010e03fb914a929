import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A network between a client and a test's database, which the test can break. */
export async function lineTo(url) {
  const target = new URL(url);
  const sockets = new Set();
  const line = {
    url: "",
    /** Takes connections and bytes, and passes nothing on. */
    isSilent: false,
    /** Called with each message to the server. "cut before" or "cut after" ends the connection with no answer. */
    onSend: (_text) => undefined,
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ port: Number(target.port), host: target.hostname, noDelay: true });
    let isCut = false;
    for (const socket of [client, database]) sockets.add(socket.on("error", () => {}));
    client.on("data", (bytes) => {
      if (line.isSilent) return;
      const order = line.onSend(bytes.toString("latin1"));
      isCut = order === "cut after";
      if (order === "cut before") database.end();
      else database.write(bytes);
    });
    database.on("data", (bytes) => (isCut ? client.destroy() : line.isSilent || client.write(bytes)));
    client.on("close", () => database.end());
    database.on("close", () => line.isSilent || client.end());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  line.url = url.replace(`:${target.port}/`, `:${server.address().port}/`);
  return line;
}

export const isCommit = (text) => text.includes("commit\0");
