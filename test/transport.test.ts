import { execFileSync } from "node:child_process";
import dns from "node:dns";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { Worker } from "node:worker_threads";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { configSchema } from "../src/config/schema.ts";
import { ask } from "../src/drill/ask.ts";
import { inOrder, startProvider } from "../src/drill/provider.ts";
import { startRig } from "../src/drill/rig.ts";
import { PROTOCOLS } from "../src/protocols/protocols.ts";
import { startRelay } from "../src/relay/server.ts";
import { clawmend, serve, temporaryHome } from "./support/cli.ts";

const ANSWER = { text: "A sound answer." };
const QUESTION = { protocol: "chat", model: "m" };

async function healthyProvider() {
  const provider = await startProvider(inOrder(ANSWER));
  onTestFinished(() => provider.stop());
  return provider;
}

async function listen(server, port = 0) {
  await once(server.listen(port, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return server.address().port;
}

function splice(socket, port) {
  const other = connect(port, "127.0.0.1");
  for (const end of [socket, other]) end.on("error", () => {});
  socket.pipe(other).pipe(socket);
}

async function relayTo(upstream) {
  const config = configSchema.parse({});
  const options = { home: temporaryHome(), port: 0, config: () => config, upstream: new URL(upstream), warn() {} };
  const relay = await startRelay(options);
  onTestFinished(() => relay.close());
  return `http://127.0.0.1:${relay.port}`;
}

/** Asks on all four protocols at once. */
async function expectAnswers(origin, provider) {
  const replies = await Promise.all(PROTOCOLS.map(({ name }) => ask(origin, { protocol: name, model: name })));
  expect(replies.map(({ text }) => text).sort()).toEqual(provider.exchanges.map(({ answered }) => answered).sort());
}

function certificateFor(name, folder) {
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const options = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=${name}`.split(" ");
  execFileSync("openssl", [...options, "-addext", `subjectAltName=DNS:${name}`, "-keyout", key, "-out", cert], {
    stdio: "ignore",
  });
  return { file: cert, key: readFileSync(key), cert: readFileSync(cert) };
}

test("a refused connection is tried again", async () => {
  const provider = await healthyProvider();
  await provider.stop();
  const origin = await relayTo(provider.origin);
  setTimeout(() => provider.start(), 500);
  await expectAnswers(origin, provider);
});

test("a connection that is never accepted is tried again", async () => {
  const provider = await healthyProvider();
  // A listener whose thread is blocked and whose queue is full drops every further SYN.
  const gate = new Int32Array(new SharedArrayBuffer(4));
  const code = `const { parentPort, workerData } = require("node:worker_threads");
    const server = require("node:net").createServer().listen({ host: "127.0.0.1", port: 0, backlog: 1 }, () => {
      parentPort.postMessage(server.address().port);
      Atomics.wait(workerData, 0, 0);
      process.exit();
    });`;
  const worker = new Worker(code, { eval: true, workerData: gate });
  const [port] = await once(worker, "message");
  const fillers = Array.from({ length: 4 }, () => connect(port, "127.0.0.1").on("error", () => {}));
  const answered = expectAnswers(await relayTo(`http://127.0.0.1:${port}`), provider);

  await new Promise((resolve) => setTimeout(resolve, 3500));
  for (const filler of fillers) filler.destroy();
  Atomics.notify(gate, 0);
  await once(worker, "exit");
  await listen(
    createServer((socket) => splice(socket, provider.port)),
    port,
  );
  await answered;
});

test.for([
  ["never answers", () => {}],
  ["times out", (done) => done(Object.assign(new Error("getaddrinfo EAI_AGAIN"), { code: "EAI_AGAIN" }))],
])("a name look-up that %s is tried again", async ([, misbehave]) => {
  const provider = await healthyProvider();
  const origin = await relayTo(`http://provider.test:${provider.port}`);
  const { lookup } = dns;
  let failures = PROTOCOLS.length;
  const resolver = vi.spyOn(dns, "lookup").mockImplementation((name, options, done) => {
    if (name === "provider.test" && failures-- > 0) misbehave(done);
    else lookup("127.0.0.1", options, done);
  });
  onTestFinished(() => resolver.mockRestore());
  await expectAnswers(origin, provider);
  expect(failures).toBeLessThan(0);
});

describe("TLS", () => {
  async function tlsFront(name, provider, home) {
    const certificate = certificateFor(name, home);
    return {
      ...certificate,
      port: await listen(createTlsServer(certificate, (socket) => splice(socket, provider.port))),
    };
  }

  test("a handshake that hangs is tried again, with the user's own CA", async () => {
    const [provider, home] = [await healthyProvider(), temporaryHome()];
    const front = await tlsFront("localhost", provider, home);
    let hangs = PROTOCOLS.length;
    const port = await listen(
      createServer((socket) => (hangs-- > 0 ? socket.on("error", () => {}).resume() : splice(socket, front.port))),
    );
    const relay = await serve(home, ["--upstream", `https://localhost:${port}/v1`], {
      NODE_EXTRA_CA_CERTS: front.file,
    });
    await expectAnswers(relay.origin, provider);
  });

  test("an untrusted certificate is named, not held for minutes, and gets no request", async () => {
    const [provider, home] = [await healthyProvider(), temporaryHome()];
    const front = await tlsFront("localhost", provider, home);
    const heard = await ask(await relayTo(`https://localhost:${front.port}/v1`), QUESTION);
    expect(heard).toMatchObject({ status: 502, text: expect.stringMatching(/certificate.*SELF_SIGNED/) });
    expect(provider.exchanges).toHaveLength(0);
  });

  test("HTTPS_PROXY is used for a provider, and not for loopback", async () => {
    const [provider, home] = [await healthyProvider(), temporaryHome()];
    const front = await tlsFront("provider.test", provider, home);
    const tunnels = [];
    const proxy = createHttpServer().on("connect", (request, socket) => {
      tunnels.push(request.url);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      splice(socket, front.port);
    });
    const url = `http://127.0.0.1:${await listen(proxy)}`;
    const env = { HTTPS_PROXY: url, HTTP_PROXY: url, NODE_EXTRA_CA_CERTS: front.file };
    for (const upstream of ["https://provider.test/v1", provider.origin]) {
      const relay = await serve(home, ["--upstream", upstream], env);
      expect((await ask(relay.origin, QUESTION)).text).toBe(provider.exchanges.at(-1).answered);
      await relay.stop();
    }
    expect(tunnels).toEqual(["provider.test:443"]);
    expect(JSON.parse((await clawmend(home, ["log", "--json"])).stdout)).toHaveLength(2);
  });
});

test.for([
  ["gzip", gzipSync],
  ["br", brotliCompressSync],
])("a reply that comes in %s unasked is still checked", async ([encoding, compress]) => {
  const bodies = [];
  const compressed = (reply) => (exchange) => {
    bodies.push(Object.values(exchange.frames(reply)).slice(0, 3).flat().join(""));
    exchange.response.writeHead(200, { "content-encoding": encoding }).end(compress(bodies.at(-1)));
  };
  await using rig = await startRig(inOrder(compressed({}), compressed(ANSWER)), { retry: { schedule: ["10ms"] } });
  const heard = await rig.ask(QUESTION);
  expect(heard.text).toBe(bodies[1]);
  expect(heard.headers["content-encoding"]).toBeUndefined();
});
