import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { replyFrames } from "./vendor-replies.ts";

/**
 * Stands in for every vendor at once: an HTTPS proxy on loopback that answers for `hosts` itself, under a throwaway
 * certificate, and connects nowhere. It also answers plain HTTP on its own port. `pages` are its answers to GETs.
 */
export async function startVendors(hosts, pages = {}) {
  const folder = mkdtempSync(join(tmpdir(), "clawmend-vendors-"));
  const [keyFile, certFile] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const names = `subjectAltName=${hosts.map((host) => `DNS:${host}`).join(",")}`;
  await execa`openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext ${names} -keyout ${keyFile} -out ${certFile}`;
  let requests = [];

  async function answer(request, response) {
    const { pathname } = new URL(request.url, "http://vendor");
    const sent = await text(request);
    const body = request.method === "POST" ? JSON.parse(sent) : {};
    const frames = replyFrames(pathname, body.model, requests.length === 0);
    if (!frames) {
      response.writeHead(pages[pathname] ? 200 : 404, { "content-type": "application/json" });
      return response.end(JSON.stringify(pages[pathname] ?? {}));
    }
    requests.push({ url: request.url, headers: request.headers, body });
    response.writeHead(200, {
      "content-type": pathname.endsWith("/chat") ? "application/x-ndjson" : "text/event-stream",
    });
    response.end(frames.join(""));
  }

  const tls = createTlsServer({ key: readFileSync(keyFile), cert: readFileSync(certFile) }, answer);
  const tunnels = new Set();
  const proxy = createServer(answer).on("connect", (request, socket) => {
    tunnels.add(socket.on("error", () => socket.destroy()));
    if (!hosts.includes(request.url.split(":")[0])) return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    tls.emit("connection", socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${proxy.address().port}`;

  return {
    origin,
    env: { HTTPS_PROXY: origin, NODE_EXTRA_CA_CERTS: certFile },
    /** The model requests since the last call. The first of each batch is answered with a tool call. */
    takeRequests() {
      const taken = requests;
      requests = [];
      return taken;
    },
    close() {
      for (const socket of tunnels) socket.destroy();
      proxy.close().closeAllConnections();
      rmSync(folder, { recursive: true });
    },
  };
}
