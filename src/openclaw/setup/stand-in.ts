// Holds the relay's port while clawmend's package is gone, and passes each request on as it is, so that turns are
// still answered. Setup copies this file into the home, so it imports built-in modules only.
// Usage: stand-in.mjs MISSING_MAIN START_SCRIPT … --port NUMBER
import { existsSync, readFileSync } from "node:fs";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream";
import type { HEALTH_PATH, RelayHealth, Route } from "../../config/routes.ts";

const HEALTH: typeof HEALTH_PATH = "/_clawmend/health";
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;
const CHECK_EVERY_MS = 1000;

const [main = "", script = ""] = process.argv.slice(2);
const port = Number(process.argv[process.argv.indexOf("--port") + 1]);
const home = dirname(script);
const { routes }: { routes: Route[] } = JSON.parse(readFileSync(join(home, "routes.json"), "utf8"));

function reply(response: ServerResponse, status: number, body: object): ServerResponse {
  return response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function health(): RelayHealth {
  const version = "none (a stand-in that protects nothing)";
  const ids = routes.map(({ id }) => id);
  return {
    service: "clawmend",
    status: "degraded",
    version,
    pid: process.pid,
    routes: ids,
    store: { state: "unknown" },
  };
}

function forward(request: IncomingMessage, response: ServerResponse): unknown {
  const { host, connection: _, ...headers } = request.headers;
  // A web page must not reach a local model through us.
  if (host !== `127.0.0.1:${port}` || headers.origin) return reply(response, 403, { error: { message: "Forbidden" } });
  if (request.url === HEALTH) return reply(response, 200, health());
  const [, id, path = "/"] = /^\/r\/([\w.-]+)(\/.*)?$/.exec(request.url ?? "") ?? [];
  const route = routes.find((route) => route.id === id);
  if (!route) return reply(response, 404, { error: { message: "No such route" } });

  const upstream = new URL(route.upstream);
  const client = upstream.protocol === "https:" ? https : http;
  const agent = new client.Agent(LOOPBACK.test(upstream.hostname) ? {} : { proxyEnv: process.env });
  const outgoing = client.request(upstream.origin, { method: request.method, path, headers, agent }, (answer) => {
    response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
    pipeline(answer, response, () => {});
  });
  // OpenClaw then meets the broken connection that it would have met without us.
  outgoing.on("error", () => response.destroy());
  response.on("close", () => outgoing.destroy());
  return request.pipe(outgoing);
}

const server = http.createServer(forward).listen(port, "127.0.0.1");
const uninstall = join(home, "uninstall.mjs").replaceAll("'", process.platform === "win32" ? "''" : "'\\''");
console.error(`${main} is gone, so no turn is protected. Install clawmend, or run: node '${uninstall}'`);

const readScript = (): string => (existsSync(script) ? readFileSync(script, "utf8") : "");
const [parent, startedBy] = [process.ppid, readScript()];
// It makes way once the package is back, or setup has found it elsewhere. What is in flight ends first.
const watching = setInterval(() => {
  if (process.ppid === parent && !existsSync(main) && readScript() === startedBy) return;
  clearInterval(watching);
  server.close();
}, CHECK_EVERY_MS);
