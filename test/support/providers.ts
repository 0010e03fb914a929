import { execFileSync } from "node:child_process";
import dns from "node:dns";
import { once } from "node:events";
import { mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { onTestFinished, vi } from "vitest";
import { configSchema } from "../../src/config/schema.ts";
import { examine } from "../../src/healer/patient.ts";
import { findInstall } from "../../src/openclaw/install.ts";
import { temporaryHome } from "./cli.ts";

export const KEY = "plain-words-as-key";
export const LIST = [200, { data: [{ id: "m" }] }];
const { lookup } = dns;

export async function listen(server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

export async function closedPort() {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return port;
}

/** `reply` is `[status, body, headers]`, or a function of the request that gives one. */
export async function serveApi(reply = LIST, certificate = undefined) {
  const requests = [];
  const answer = (request, response) => {
    requests.push(request);
    const [status, body = "", headers] = typeof reply === "function" ? reply(request) : reply;
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  };
  const port = await listen(certificate ? createSecureServer(certificate, answer) : createServer(answer));
  return { port, requests, url: `http://127.0.0.1:${port}/v1` };
}

/** Every tunnel leads to `port`, whatever host is asked for. `answer` gives the status. */
export async function serveProxy(port, answer = () => 200) {
  const tunnels = [];
  const server = createServer().on("connect", (request, socket) => {
    tunnels.push(request);
    const status = answer(request);
    socket.write(`HTTP/1.1 ${status} X\r\n\r\n`);
    if (status === 200) socket.pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  return { tunnels, url: `http://127.0.0.1:${await listen(server)}` };
}

/** Names under `.test` are this machine, and no other name exists. */
export function resolveNames(misbehave = {}) {
  const resolver = vi.spyOn(dns, "lookup").mockImplementation((name, options, done) => {
    if (misbehave[name]) misbehave[name](done);
    else if (/\.test$|^127\./.test(name)) lookup("127.0.0.1", options, done);
    else process.nextTick(done, Object.assign(new Error(), { code: "ENOTFOUND" }));
  });
  onTestFinished(() => resolver.mockRestore());
}

export function certificateFor(name, from = 2020, until = 2049) {
  const cwd = temporaryHome();
  const ca = "[ca]\ndefault_ca=c\n[c]\ndatabase=db\nnew_certs_dir=.\nrand_serial=yes\ndefault_md=sha256\npolicy=p\n";
  writeFileSync(join(cwd, "ca.cnf"), `${ca}x509_extensions=x\n[p]\nCN=supplied\n[x]\nsubjectAltName=DNS:${name}\n`);
  writeFileSync(join(cwd, "db"), "");
  for (const command of [
    `req -new -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=${name} -keyout key -out csr`,
    `ca -batch -notext -config ca.cnf -selfsign -keyfile key -in csr -out cert -startdate ${from}0101000000Z -enddate ${until}0101000000Z`,
  ]) {
    execFileSync("openssl", command.split(" "), { cwd, stdio: "ignore" });
  }
  return { file: join(cwd, "cert"), key: readFileSync(join(cwd, "key")), cert: readFileSync(join(cwd, "cert")) };
}

export function providerAt(baseUrl, more = {}) {
  return { baseUrl, apiKey: KEY, api: "openai-completions", models: [{ id: "m" }], ...more };
}

/** An install whose config is a day old, with a package that has one provider plugin. */
export function installWith(providers, { model = "p/m", env = {}, ...rest } = {}) {
  const userHome = temporaryHome();
  const [home, root] = [join(userHome, ".clawmend"), join(userHome, "package")];
  const install = findInstall(undefined, { HOME: userHome });
  const plugin = join(root, "dist/extensions/acme");
  for (const folder of [home, plugin, join(install.stateDir, "state")]) mkdirSync(folder, { recursive: true });
  const manifest = {
    providers: ["acme"],
    setup: { providers: [{ id: "acme", envVars: ["ACME_API_KEY"] }] },
    modelCatalog: { providers: { acme: { baseUrl: "https://acme.invalid/v1", api: "openai-completions" } } },
  };
  writeFileSync(join(plugin, "openclaw.plugin.json"), JSON.stringify(manifest));
  writeFileSync(
    install.configFile,
    JSON.stringify({ models: { providers }, agents: { defaults: { model } }, ...rest }),
  );
  utimesSync(install.configFile, new Date(), new Date(Date.now() - 86_400_000));
  const ward = { home, install, settings: configSchema.parse({}).healer, env: { HOME: userHome, ...env } };
  return { ...ward, patient: () => ({ ...examine(ward), openclaw: { root } }) };
}

export function storeAuth({ install }, cell, value, at = 0) {
  using database = new DatabaseSync(join(install.stateDir, "state/openclaw.sqlite"));
  database.exec("create table if not exists config_machine_state (state_key primary key, value_json, updated_at_ms)");
  database
    .prepare("replace into config_machine_state values (?, ?, ?)")
    .run(`authProfiles.${cell}`, JSON.stringify(value), at);
}

/** A warning has a question mark. */
export function casesOf(findings) {
  return findings.map((finding) => finding.case + (finding.isWarning ? "?" : ""));
}
