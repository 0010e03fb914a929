// biome-ignore-all lint/suspicious/noTemplateCurlyInString: OpenClaw's own syntax for a variable
import { spawn } from "node:child_process";
import { once } from "node:events";
import { utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import {
  casesOf,
  certificateFor,
  closedPort,
  installWith,
  KEY,
  LIST,
  listen,
  providerAt,
  resolveNames,
  serveApi,
  serveProxy,
  storeAuth,
} from "../../../test/support/providers.ts";
import { writeRoutes } from "../../config/routes.ts";
import { findService } from "../../openclaw/service/find.ts";
import { findGateway } from "../gateway/find.ts";
import { readBreakdown } from "./layers.ts";
import { probeProviders } from "./probe.ts";

vi.mock("../gateway/find.ts");
vi.mock("../../openclaw/service/find.ts");

beforeEach(() => {
  findGateway.mockResolvedValue({ state: "not_running" });
  findService.mockReturnValue(undefined);
  resolveNames();
});

async function probe(install) {
  const findings = await probeProviders(install.patient());
  expect(JSON.stringify(findings)).not.toMatch(new RegExp(`${KEY}|hunter2|undefined`));
  return findings;
}

const probeOne = (baseUrl, options, more) => probe(installWith({ p: providerAt(baseUrl, more) }, options));
const error = (status, message, headers) => [status, { error: { message } }, headers];
const BAD_KEY = error(401, `Incorrect API key provided: ${KEY}`);

function expectOne(findings, id, words) {
  expect(casesOf(findings)).toEqual([id]);
  expect(`${findings[0].detail.en} ${findings[0].advice.en}`).toMatch(words);
  expect(findings[0].fixes).toEqual([]);
}

describe("a free request's answer", () => {
  test.for([
    ["a list", LIST, []],
    ["an empty list", [200, { data: [] }], []],
    ["no list", error(404, "GET /v1/models not found"), []],
    ["a path that wants a POST", error(400, "unknown model"), []],
    ["a key that may not list", error(403, "Missing scopes: api.model.read"), []],
    ["the same under 401", error(401, "You have insufficient permissions for this operation"), []],
    ["a firewall's page", [403, "<html>Forbidden</html>"], []],
    ["a bare 500", [500], ["provider-outage?"]],
    ["a web page", [200, "<html></html>", { "content-type": "text/html" }], ["provider-unreachable?"]],
    ["a list without the model", [200, { data: [{ id: "a" }, { id: "b" }] }], ["model-unavailable?"]],
    ["a bad key", BAD_KEY, ["key-rejected"]],
    ["a bare 401", [401], ["key-rejected"]],
    ["a bad key under 200", [200, { base_resp: { status_code: 1004, status_msg: "login fail" } }], ["key-rejected"]],
    ["no credit under 429", error(429, "余额不足或无可用资源包,请充值。"), ["quota-exhausted"]],
    ["a throttle", error(429, "Rate limit reached", { "retry-after": "20" }), ["rate-limited"]],
    ["an outage", [503], ["provider-outage"]],
    ["a barred country", error(403, "Country, region, or territory not supported"), ["provider-unreachable"]],
    ["Anthropic's barred country", error(403, "Request not allowed"), ["provider-unreachable"]],
  ])("%s", async ([, reply, expected]) => {
    const api = await serveApi(reply);
    expect(casesOf(await probeOne(api.url))).toEqual(expected);
    expect(new Set(api.requests.map(({ method, url }) => `${method} ${url}`))).toEqual(new Set(["GET /v1/models"]));
  });

  test("one 503 is no outage", async () => {
    const api = await serveApi(() => (api.requests.length === 1 ? [503] : LIST));
    expect(await probeOne(api.url)).toEqual([]);
  });

  test("a redirect is not followed", async () => {
    const other = await serveApi();
    const api = await serveApi([307, "", { location: `${other.url}/models` }]);
    expect(casesOf(await probeOne(api.url))).toEqual(["provider-unreachable?"]);
    expect(other.requests).toEqual([]);
  });

  test("Ollama lacks a model", async () => {
    const api = await serveApi([200, { models: [{ name: "m:latest" }, { name: "n:7b" }] }]);
    expect(await probeOne(api.url, {}, { api: "ollama" })).toEqual([]);
    expectOne(await probeOne(api.url, { model: "p/n" }, { api: "ollama" }), "model-unavailable", /ollama pull n`/);
    expectOne(await probeOne(api.url, { model: "p/n;rm" }, { api: "ollama" }), "model-unavailable", /pull NAME`/);
    expect(api.requests[0].url).toBe("/api/tags");
  });

  test.for([
    ["api.deepseek.com", "/user/balance", { is_available: true }, { is_available: false }],
    ["api.moonshot.cn", "/v1/users/me/balance", { data: { available_balance: 3 } }, { data: { available_balance: 0 } }],
    ["openrouter.ai", "/api/v1/key", { data: { limit_remaining: null } }, { data: { limit_remaining: 0 } }],
  ])("a simulated %s tells its balance", async ([host, path, funded, spent]) => {
    const certificate = certificateFor(host);
    const api = await serveApi(() => [200, api.requests.length === 1 ? funded : spent], certificate);
    const env = { HTTPS_PROXY: (await serveProxy(api.port)).url, NODE_EXTRA_CA_CERTS: certificate.file };
    expect(await probeOne(`https://${host}/v1`, { env })).toEqual([]);
    expectOne(await probeOne(`https://${host}/v1`, { env }), "quota-exhausted", /Top up/);
    expect(api.requests[0].url).toBe(path);
  });
});

describe("keys", () => {
  const sent = ({ requests }) => requests.map(({ headers }) => headers.authorization);
  const login = (key) => ({ type: "api_key", provider: "p", key });

  test.for([
    ["${MY_KEY}"],
    ["$MY_KEY"],
    [{ source: "env", provider: "default", id: "MY_KEY" }],
    [{ source: "file", provider: "vault", id: "/a~1b/key" }],
    [`${KEY}\u3000\n`],
  ])("%j is read", async ([apiKey]) => {
    const api = await serveApi();
    const secrets = { providers: { vault: { source: "file", path: "~/keys.json" } } };
    const install = installWith({ p: providerAt(api.url, { apiKey }) }, { env: { MY_KEY: KEY }, secrets });
    writeFileSync(join(install.env.HOME, "keys.json"), JSON.stringify({ "a/b": { key: KEY } }));
    await probe(install);
    expect(sent(api)).toEqual([`Bearer ${KEY}`]);
  });

  test.for([
    [{ apiKey: { source: "exec", provider: "vault", id: "key" } }],
    [{ apiKey: "${UNSET}" }],
    [{ apiKey: undefined, auth: "oauth" }],
    [{ headers: { "X-Token": "${UNSET}" } }],
    [{ api: "a-plugin-api" }],
  ])("a 401 is no fault where the credential cannot be sent: %j", async ([more]) => {
    const api = await serveApi(BAD_KEY);
    expect(await probeOne(api.url, {}, more)).toEqual([]);
    expect(sent(api)).toEqual([undefined]);
  });

  test("one stored key that works is enough, and another provider's is never sent", async () => {
    const api = await serveApi(({ headers }) => (headers.authorization === "Bearer good" ? LIST : BAD_KEY));
    const install = installWith({ p: providerAt(api.url, { apiKey: undefined }) });
    const profiles = { "p:a": login(KEY), "q:a": { ...login("other"), provider: "q" } };
    storeAuth(install, "store", { profiles });
    expectOne(await probe(install), "key-rejected", /p:a.*paste-api-key --provider p/);
    storeAuth(install, "store", { profiles: { ...profiles, "p:b": login("good") } });
    expect(await probe(install)).toEqual([]);
    expect(sent(api)).not.toContain("Bearer other");
  });

  test("a vendor's variable does not go to a reseller that has its own key", async () => {
    const api = await serveApi(BAD_KEY);
    const options = { model: "acme/m", env: { ACME_API_KEY: "the-vendor's" } };
    expect(casesOf(await probe(installWith({ acme: providerAt(api.url) }, options)))).toEqual(["key-rejected?"]);
    expect(sent(api)).toEqual([`Bearer ${KEY}`]);
  });

  test("a local server that wants a key", async () => {
    const api = await serveApi(BAD_KEY);
    expectOne(await probeOne(api.url, {}, { apiKey: undefined }), "key-missing", /models.providers.p.apiKey/);
  });

  test("a routed provider is asked at its own address, in its own API", async () => {
    const [api, relay] = [await serveApi(), await serveApi()];
    const baseUrl = `http://127.0.0.1:${relay.port}/r/p-1/anthropic`;
    const install = installWith({ p: providerAt(baseUrl, { api: "anthropic-messages" }) });
    writeRoutes(install.home, [{ id: "p-1", provider: "p", upstream: `http://127.0.0.1:${api.port}/anthropic` }]);
    expect(await probe(install)).toEqual([]);
    expect(api.requests).toMatchObject([{ url: "/anthropic/v1/models", headers: { "x-api-key": KEY } }]);
    expect(relay.requests).toEqual([]);

    install.env.HTTP_PROXY = `http://127.0.0.1:${await closedPort()}`;
    expectOne(await probe(install), "proxy-failed", /HTTP_PROXY, cannot be reached/);
    install.env.NO_PROXY = "127.0.0.0/8";
    expect(await probe(install)).toEqual([]);
  });
});

describe("layers", () => {
  async function secure(certificate = certificateFor("api.test"), reply = LIST) {
    const api = await serveApi(reply, certificate);
    return { ...api, url: `https://api.test:${api.port}/v1`, env: { NODE_EXTRA_CA_CERTS: certificate.file } };
  }

  test("DNS and TCP", async () => {
    const port = await closedPort();
    expectOne(
      await probe(installWith({}, { model: "acme/m", env: { ACME_API_KEY: KEY } })),
      "dns-failed",
      /acme.invalid/,
    );
    expectOne(await probeOne(`http://api.test:${port}`), "provider-unreachable", /No TCP.*ECONNREFUSED.*HTTPS_PROXY/);
    expectOne(await probeOne(`http://127.0.0.1:${port}`), "provider-unreachable", /local model server/);
    expectOne(
      await probeOne(`http://127.0.0.1:${port}`, {}, { api: "ollama" }),
      "provider-unreachable",
      /ollama serve/,
    );
    expect(await probeOne(`http://127.0.0.1:${port}`, {}, { localService: { command: "/bin/server" } })).toEqual([]);
    const refused = { hop: "provider", layer: "tcp", code: "ECONNREFUSED", address: "0.0.0.0" };
    expect(readBreakdown(refused, { url: new URL("https://api.test") }).kind).toBe("name_poisoned");
  });

  test.for([
    ["expired", ["api.test", 2020, 2021], undefined, /expired on 2021-01-01/],
    ["for another host", ["other.test"], undefined, /another host/],
    ["from the future", ["api.test", 2048], undefined, /not valid before 2048/],
    [
      "expired by our clock alone",
      ["api.test", 2020, 2021],
      "Mon, 01 Jun 2020 00:00:00 GMT",
      /server's 2020-06-01.*ntp/,
    ],
  ])("a certificate that is %s gets no key", async ([, made, date, words]) => {
    const api = await secure(certificateFor(...made), [200, "", date && { date }]);
    expectOne(await probeOne(api.url, { env: api.env }), "tls-failed", words);
    expect(api.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  test("a certificate is trusted as the gateway would trust it", async () => {
    const certificate = certificateFor("api.test");
    const api = await secure(certificate);
    expectOne(await probeOne(api.url), "tls-failed", /self-signed.*NODE_EXTRA_CA_CERTS/);
    expect(api.requests).toEqual([]);
    expect(await probeOne(api.url, { env: api.env })).toEqual([]);
    expect(await probeOne(api.url, {}, { request: { tls: { ca: String(certificate.cert) } } })).toEqual([]);
    expect(await probeOne(api.url, {}, { request: { tls: { insecureSkipVerify: true } } })).toEqual([]);
    findService.mockReturnValue({ environment: {} });
    expectOne(await probeOne(api.url, { env: api.env }), "tls-failed", /self-signed/);
  });

  test("a handshake that is reset, and a port without TLS", async () => {
    const port = await listen(createServer((socket) => socket.on("data", () => socket.resetAndDestroy())));
    expectOne(await probeOne(`https://api.test:${port}`), "tls-failed", /ECONNRESET.*firewall/);
    expectOne(await probeOne(`https://api.test:${(await serveApi()).port}`), "tls-failed", /does not speak TLS/);
  });

  test("a proxy", async () => {
    const api = await secure();
    const through = (HTTPS_PROXY, more) => probeOne(api.url, { env: { ...api.env, HTTPS_PROXY, ...more } });
    const dead = `http://me:hunter2@127.0.0.1:${await closedPort()}`;
    expectOne(await through(dead), "proxy-failed", /HTTPS_PROXY, cannot be reached/);
    expect(await through(dead, { NO_PROXY: `.test:${api.port}` })).toEqual([]);
    expectOne(await through("me:hunter2@proxy.test:1"), "proxy-failed", /not a proxy's URL/);
    expectOne(await through((await serveProxy(api.port, () => 403)).url), "proxy-failed", /refuses a tunnel/);
    expectOne(await through((await serveProxy(api.port, () => 502)).url), "proxy-failed", /another node/);
    const socks = await listen(createServer((socket) => socket.on("data", () => socket.end("\x05\xff"))));
    expectOne(await through(`http://127.0.0.1:${socks}`), "proxy-failed", /not its SOCKS port/);
    expect(await through(`socks5://127.0.0.1:${socks}`)).toEqual([]);

    const password = `Basic ${btoa("me:hunter2@")}`;
    const locked = await serveProxy(api.port, ({ headers }) =>
      headers["proxy-authorization"] === password ? 200 : 407,
    );
    expectOne(await through(locked.url), "proxy-failed", /password/);
    expect(await through(locked.url.replace("//", "//me:hunter2%40@"))).toEqual([]);
    expect(JSON.stringify(locked.tunnels.map(({ headers }) => headers))).not.toContain(KEY);
    expect(api.requests.at(-1).headers["proxy-authorization"]).toBeUndefined();

    const managed = { env: { ...api.env, NO_PROXY: "*" }, proxy: { proxyUrl: dead } };
    expectOne(await probeOne(api.url, managed), "proxy-failed", /proxy.proxyUrl is in openclaw.json/);
  });

  test("the shell has a proxy that the service lacks", async () => {
    const api = await secure(certificateFor("api.invalid"));
    const env = { HTTPS_PROXY: (await serveProxy(api.port)).url };
    findService.mockReturnValue({ environment: api.env });
    const findings = await probeOne("https://api.invalid/v1", { env });
    expectOne(findings, "proxy-failed", /Copy this shell's HTTPS_PROXY into .*\.env/);
    expect(api.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test.runIf(process.platform === "linux")("a running gateway's own variables decide", async () => {
    const api = await secure();
    const env = { HTTPS_PROXY: `http://127.0.0.1:${await closedPort()}` };
    const gateway = spawn("/bin/cat", { env });
    onTestFinished(() => gateway.kill());
    await once(gateway, "spawn");
    findGateway.mockResolvedValue({ state: "ready", process: { pid: gateway.pid } });
    expectOne(await probeOne(api.url, { env: api.env }), "proxy-failed", /cannot be reached/);
    findGateway.mockResolvedValue({ state: "ready" });
    expect(casesOf(await probeOne(api.url, { env }))).toEqual(["proxy-failed?"]);
  });

  test("when everything hangs, each layer is named within 4 s, and a spare is still found", async () => {
    resolveNames({ "dns.test": () => {} });
    const port = await listen(createServer((socket) => socket.resume()));
    const request = { proxy: { mode: "explicit-proxy", url: `http://127.0.0.1:${port}` } };
    const providers = {
      a: providerAt(`https://dns.test:${port}`),
      b: providerAt(`https://api.test:${port}`),
      c: providerAt(`https://api.test:${port}`, { request }),
      d: providerAt(`http://api.test:${port}`),
      spare: providerAt((await serveApi()).url),
    };
    const agents = {
      entries: { one: { model: { primary: "a/m", fallbacks: ["b/m", "c/m"] } }, two: { model: "d/m" } },
    };
    const start = performance.now();
    const findings = await probe(installWith(providers, { agents }));
    expect(performance.now() - start).toBeLessThan(4500);
    expect(casesOf(findings)).toEqual([
      "dns-failed",
      "tls-failed?",
      "proxy-failed?",
      "provider-unreachable?",
      "fallback-missing",
    ]);
  });
});

describe("fallbacks", () => {
  const model = { primary: "p/m", fallbacks: ["q/m"] };
  const down = async () => providerAt(`http://127.0.0.1:${await closedPort()}`);

  test("a sound one makes the primary's absence a warning, and not its bad key", async () => {
    const q = providerAt((await serveApi()).url);
    expectOne(await probe(installWith({ p: await down(), q }, { model })), "provider-unreachable?", /q\/m answers/);
    const p = providerAt((await serveApi(BAD_KEY)).url);
    expectOne(await probe(installWith({ p, q }, { model })), "key-rejected", /q\/m answers/);
    expectOne(await probe(installWith({ p: q, q: p }, { model })), "key-rejected?", /only a fallback/);
  });

  test("a provider in no list is offered, and is not asked while all is well", async () => {
    const api = await serveApi();
    const spare = providerAt(api.url, { models: [{ id: "text-embedding" }, { id: "m" }] });
    expect(await probe(installWith({ p: providerAt((await serveApi()).url), spare }))).toEqual([]);
    expect(api.requests).toEqual([]);

    const providers = { p: await down(), q: await down(), spare };
    const offerFor = async (options) => (await probe(installWith(providers, options))).flatMap(({ fixes }) => fixes);
    const path = ["agents", "defaults", "model"];
    const added = { primary: "p/m", fallbacks: ["spare/m"] };
    expect(await offerFor({})).toMatchObject([
      { actions: [{ do: "config.set", path, value: added }], needsOwner: { en: expect.stringMatching(/charge/) } },
    ]);
    expect(await offerFor({ model })).toMatchObject([
      { actions: [{ path: [...path, "fallbacks"], value: ["q/m", "spare/m"] }] },
    ]);
    expect(casesOf(await probe(installWith(providers, { model: added })))).toEqual(["provider-unreachable?"]);
  });

  test("only the model on this machine that was just left for one outside is added unasked", async () => {
    const { url } = await serveApi();
    const outside = providerAt("https://gone.invalid");
    async function isUnasked({ p = outside, spare = providerAt(url), model = "p/m", was = "spare/m", hoursAgo = 1 }) {
      const install = installWith({ p, spare }, { model });
      const backup = `${install.install.configFile}.bak`;
      writeFileSync(backup, JSON.stringify({ agents: { defaults: { model: was } } }));
      utimesSync(backup, new Date(), new Date(Date.now() - hoursAgo * 3_600_000));
      const [fix] = (await probe(install)).flatMap(({ fixes }) => fixes);
      return fix.needsOwner === undefined;
    }
    expect(await isUnasked({})).toBe(true);
    for (const change of [
      { p: await down() },
      { spare: providerAt(url.replace("127.0.0.1", "cloud.test")) },
      { spare: providerAt(url, { models: [{ id: "m", cost: { input: 3 } }] }) },
      { model: { primary: "p/m", fallbacks: [] } },
      { was: { primary: "p/m", fallbacks: ["spare/m"] } },
      { was: "other/m" },
      { hoursAgo: 25 },
    ]) {
      expect([change, await isUnasked(change)]).toEqual([change, false]);
    }
  });
});
