import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { addToken, readTokens, removeTokens, tokensPath } from "../src/access/tokens.ts";
import { ask } from "../src/drill/ask.ts";
import { inOrder, startProvider } from "../src/drill/provider.ts";
import { createLog } from "../src/healer/watch/log.ts";
import { storePath } from "../src/store/location.ts";
import { clawmend, MAIN, serve, temporaryHome } from "./support/cli.ts";
import { listen } from "./support/providers.ts";
import { send } from "./support/send.ts";

const GIVEN = "given-in-the-environment-0123";
const QUESTION = { protocol: "chat", model: "m" };
const AS_AGENT = { OPENCLAW_SHELL: "exec" };
const bearer = (token) => ({ authorization: `Bearer ${token}` });

async function openStream(origin, token) {
  const asking = request(`${origin}/_clawmend/api/changes`, { headers: bearer(token) }).end();
  const [response] = await once(asking, "response");
  await once(response, "data");
  return { closed: new Promise((resolve) => response.on("error", () => {}).on("close", resolve)) };
}

test("the page, its API and the metrics let in only whom they should", async () => {
  const home = temporaryHome();
  writeFileSync(join(home, "config.yaml"), "web: {url: https://mend.example}");
  const ollama = await listen(createServer(({ url }, response) => response.end(`provider ${url}`)));
  const { origin, banner, stop } = await serve(home, ["--upstream", `http://127.0.0.1:${ollama}`]);
  expect(banner).toContain("https://mend.example/_clawmend/ (to sign in, run `clawmend page`)");
  expect(existsSync(tokensPath(home))).toBe(false);
  const [owner, reader, relay] = ["decide", "read", "relay"].map((role) => addToken(home, { name: role, role }));
  const get = (path, headers) => send(origin, { path, headers });

  const fromChat = { "sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate", accept: "text/html" };
  expect(await get("/", fromChat)).toMatchObject({ status: 302, headers: { location: "./_clawmend/" } });
  for (const path of ["/", "/api/tags", "/metrics"]) expect((await get(path)).text).toBe(`provider ${path}`);

  const viaProxy = { origin: "https://mend.example", "x-forwarded-for": "192.0.2.7" };
  const reads = [
    ["", fromChat, 200],
    ["page.js", { host: "mend.example" }, 200],
    ["", { host: "rebound.example" }, 403],
    ["../../package.json", {}, 404],
    ["..%2fapp.js", {}, 404],
    ["api/me", {}, 401],
    ["api/none", {}, 401],
    ["%61pi/me", {}, 401],
    [`api/me?token=${owner}`, { cookie: `token=${owner}` }, 401],
    ["api/me", bearer(relay), 403],
    ["api/me", bearer(reader), 200],
    ["api/me", { ...bearer(owner), origin, "sec-fetch-site": "same-origin" }, 200],
    ["api/me", { ...bearer(owner), ...viaProxy }, 200],
    ["api/me", { ...bearer(owner), host: "rebound.example", origin: "http://rebound.example" }, 403],
    ["api/me", { ...bearer(owner), origin: "http://127.0.0.1:1" }, 403],
    ["api/me", { ...bearer(owner), origin: "null" }, 403],
    ["api/me", { ...bearer(owner), "sec-fetch-site": "same-site" }, 403],
    ["api/review/1/decision?choice=approve", bearer(owner), 404],
    ["metrics", {}, 401],
    ["metrics", bearer(relay), 403],
    ["metrics", bearer(reader), 200],
  ];
  for (const [path, headers, status] of reads) {
    const answer = await get(`/_clawmend/${path}`, headers);
    expect([path, headers, answer.status]).toEqual([path, headers, status]);
    expect(answer.headers).toMatchObject({
      "content-security-policy": expect.stringMatching(/^(?!.*unsafe)default-src 'none'.*frame-ancestors 'none'/),
      "referrer-policy": "no-referrer",
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
    });
    expect(Object.keys(answer.headers).join()).not.toMatch(/access-control|cookie/);
  }

  const json = { ...bearer(owner), "content-type": "application/json" };
  const [choice, huge] = ['{"choice":"reject"}', "x".repeat(4 * 2 ** 20 + 1)];
  const writes = [
    [{ ...json, ...bearer(reader) }, choice, 403],
    [{ ...json, origin: "https://page.example" }, choice, 403],
    [{ ...json, "content-type": "text/plain; application/json" }, choice, 415],
    [json, huge, 413],
    [{ ...json, "transfer-encoding": "chunked" }, huge, 413],
    // These get as far as the queue, which is empty.
    [json, choice, 404],
    [{ ...json, "transfer-encoding": "chunked" }, choice, 404],
  ];
  for (const [headers, body, status] of writes) {
    const answer = await send(`${origin}/_clawmend/api/review/1/decision`, { method: "POST", headers }, body);
    expect([headers, answer.status]).toEqual([headers, status]);
  }

  const [revoked, kept] = [await openStream(origin, reader), await openStream(origin, owner)];
  removeTokens(home, "read");
  expect((await get("/_clawmend/api/me", bearer(reader))).status).toBe(401);
  await revoked.closed;
  expect(await stop()).toMatchObject({ exitCode: 0, stderr: "" });
  await kept.closed;
});

test("with a broken database, turns, tokens and health work, readiness fails, and the log is JSON", async () => {
  const [home, provider] = [temporaryHome(), await startProvider(inOrder("status-500", { text: "Sound." }))];
  onTestFinished(() => provider.stop());
  writeFileSync(storePath(home), "not a database ".repeat(100));
  writeFileSync(join(home, "config.yaml"), "typo: 1");
  const env = { CLAWMEND_LOG: "debug", CLAWMEND_TOKEN: GIVEN };
  const child = clawmend(home, ["serve", "--json", "--managed", "--port", "0", "--upstream", provider.origin], env);
  onTestFinished(() => child.kill());
  const { url } = JSON.parse(String(await once(child.stdout, "data")).split("\n")[0]);

  const model = "m\u2028sk-Abcdefghijklmnopqrstuvwx";
  expect((await ask(`${url}/_clawmend/relay/${GIVEN}`, { ...QUESTION, model })).status).toBe(200);
  expect((await ask(`${url}/_clawmend/relay/${GIVEN}x`, QUESTION)).status).toBe(401);
  const get = (path) => send(`${url}/_clawmend/${path}`, { headers: bearer(GIVEN) });
  expect((await get("health/ready")).status).toBe(503);
  const health = await get("health");
  expect([health.status, JSON.parse(health.text)]).toMatchObject([
    200,
    { status: "degraded", store: { state: "down" } },
  ]);
  expect((await get("api/review")).status).toBe(503);
  expect((await get("metrics")).text).toContain("clawmend_store_up 0");

  child.kill();
  const { stdout, stderr } = await child;
  expect([stderr, stdout]).toEqual(["", expect.not.stringMatching(/given-in|sk-Abc|\u2028/)]);
  const lines = stdout.split("\n").map((line) => JSON.parse(line));
  const expected = ["warn problem", "info listening", "info retry", "info answer", "debug refused", "info stopping"];
  expect(lines.map(({ level, event }) => `${level} ${event}`)).toEqual(expect.arrayContaining(expected));
});

test("watch logs JSON from the level that is asked for", () => {
  vi.stubEnv("CLAWMEND_LOG", "warn");
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  const log = createLog(temporaryHome(), false);
  log("watching", "All is well.");
  log.problem("ask", new Error("100%s password=hunter2\nforged"));
  const lines = write.mock.calls.map(([line]) => JSON.parse(line));
  write.mockRestore();
  vi.unstubAllEnvs();
  expect(lines).toMatchObject([
    { name: "watch", level: "warn", msg: "Could not ask: 100%s password=[redacted] forged" },
  ]);
});

test("`page` links to the running relay, and `token` adds, lists and removes", async () => {
  const home = temporaryHome();
  const { origin } = await serve(home, []);
  const [link, added] = await Promise.all([clawmend(home, ["page", "--json"]), clawmend(home, ["token", "add", "ci"])]);
  const { url, token, name } = JSON.parse(link.stdout);
  expect(url).toBe(`${origin}/_clawmend/#token=${token}`);
  const me = async (secret) => JSON.parse((await send(`${origin}/_clawmend/api/me`, { headers: bearer(secret) })).text);
  expect([await me(token), await me(added.stdout)]).toMatchObject([{ name, mayDecide: true }, { name: "ci" }]);
  await clawmend(home, ["token", "remove", "ci"]);
  const times = { createdAt: expect.any(Number), usedAt: expect.any(Number) };
  const { stdout } = await clawmend(home, ["token", "list", "--json"]);
  expect(JSON.parse(stdout)).toEqual([{ name, role: "decide", isLink: true, ...times }]);
});

describe("the agent", () => {
  test.for([
    [["page"], AS_AGENT],
    [["token", "add", "me"], { CLAWMEND_OUTPUT: "" }],
    [["token", "remove", "phone"], AS_AGENT],
    [["config", "set", "relay.host", "192.0.2.1"], AS_AGENT],
    [["serve", "--port", "0", "--host", "192.0.2.1"], AS_AGENT],
  ])("cannot run %j", async ([args, env]) => {
    const home = temporaryHome();
    addToken(home, { name: "phone", role: "decide" });
    expect(await clawmend(home, args, env)).toMatchObject({ failed: true, stderr: expect.stringContaining("owner") });
    expect([readTokens(home).length, existsSync(join(home, "config.yaml"))]).toEqual([1, false]);
  });

  test("cannot decide with a token that it gave to a relay of its own", async () => {
    const { origin } = await serve(temporaryHome(), [], { ...AS_AGENT, CLAWMEND_TOKEN: GIVEN });
    expect((await send(`${origin}/_clawmend/api/me`, { headers: bearer(GIVEN) })).text).toContain('"mayDecide":false');
  });
});

test.for([
  [["--host", "192.0.2.1"], {}, "needs a token"],
  [[], { CLAWMEND_TOKEN: "short" }, "at least 24"],
])("serve %j with %j does not start", async ([args, env, said]) => {
  const result = await clawmend(temporaryHome(), ["serve", "--port", "0", ...args], env);
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(said) });
});

test("a managed relay with no token stays on loopback", async () => {
  const home = temporaryHome();
  writeFileSync(join(home, "config.yaml"), "relay: {host: 192.0.2.1}");
  const { banner, stop } = await serve(home, ["--managed"], { CLAWMEND_TOKEN: "short" });
  expect(banner).not.toContain("192.0.2.1");
  expect((await stop()).stderr).toContain("Staying on loopback");
});

const OWN_NETWORK = ["--map-root-user", "--net", "sh", "-c"];
const ADDRESSES = "ip link set lo up && ip address add 192.0.2.1/32 dev lo";
const hasOwnNetwork = spawnSync("unshare", [...OWN_NETWORK, `${ADDRESSES} && nsenter -V`]).status === 0;

test.runIf(hasOwnNetwork).for(["192.0.2.1", "0.0.0.0"])("on %s, only loopback needs no token", async (host) => {
  const env = { CLAWMEND_HOME: temporaryHome(), CLAWMEND_TOKEN: GIVEN };
  const command = [process.execPath, MAIN, "serve", "--port", "80", "--host", host];
  const child = execa("unshare", [...OWN_NETWORK, `${ADDRESSES} && exec "$@"`, "sh", ...command], {
    env,
    reject: false,
  });
  onTestFinished(() => child.kill());
  await Promise.race([once(child.stdout, "data"), child]);
  // Nothing is routed, so a request that is let in gets a 404.
  const visits = [
    [{ host: "127.0.0.1", path: "/v1/models" }, 404],
    [{ host: "192.0.2.1", path: "/v1/models" }, 401],
    [{ host: "192.0.2.1", path: "/v1/models", headers: { host: "127.0.0.1" } }, 401],
    [{ host: "192.0.2.1", path: "/v1/models", localAddress: "127.0.0.6", headers: { host: "localhost" } }, 401],
    [{ host: "192.0.2.1", path: `/_clawmend/relay/${GIVEN}/v1/models` }, 404],
    [{ host: "192.0.2.1", path: "/_clawmend/metrics", headers: { ...bearer(GIVEN), host: "clawmend" } }, 200],
    [{ host: "192.0.2.1", path: "/_clawmend/", headers: { host: "rebound.example" } }, 403],
  ];
  const visitor = `for (const [options] of ${JSON.stringify(visits)})
    console.log((await events.once(http.get({ ...options, agent: false }), "response"))[0].resume().statusCode)`;
  const enter = ["--target", String(child.pid), "--user", "--net", "--preserve-credentials"];
  const { stdout } = await execa("nsenter", [...enter, process.execPath, "-e", visitor]);
  expect(stdout.split("\n")).toEqual(visits.map(([, status]) => String(status)));
});
