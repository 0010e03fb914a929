import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { listen } from "../../test/support/providers.ts";
import { send } from "../../test/support/send.ts";
import { addToken, removeTokens } from "../access/tokens.ts";
import { writeRoutes } from "../config/routes.ts";
import { bodyOf } from "../drill/ask.ts";
import { inOrder } from "../drill/provider.ts";
import { startRig } from "../drill/rig.ts";

const PROXIED = { "x-forwarded-for": "192.0.2.7" };
const BODY = bodyOf({ protocol: "chat", model: "m" });

async function start(others = {}) {
  const rig = await startRig(inOrder({ text: "A sound answer." }), {}, others);
  const token = addToken(rig.home, { name: "laptop", role: "relay" });
  const ask = async (headers, prefix = "") =>
    (await send(`${rig.origin}${prefix}/v1/chat/completions`, { method: "POST", headers }, BODY)).status;
  async function routeTo(handler) {
    const upstream = `http://127.0.0.1:${await listen(createServer(handler))}/v1`;
    writeRoutes(rig.home, [{ id: "other", provider: "other", upstream }]);
  }
  return { ...rig, token, ask, routeTo };
}

test("a proxy on this machine does not open the relay", async () => {
  await using rig = await start({ web: { url: "https://mend.example" } });
  for (const headers of [PROXIED, { forwarded: "for=a" }, { "cf-connecting-ip": "a" }, { host: "mend.example" }]) {
    expect(await rig.ask(headers)).toBe(401);
  }
  const likeNginx = connect(new URL(rig.origin).port, "127.0.0.1");
  likeNginx.write("GET /v1/models HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n");
  expect(await text(likeNginx)).toMatch(/^HTTP\/1.1 401/);
  expect(rig.provider.exchanges).toHaveLength(0);
  expect(await rig.ask({})).toBe(200);
});

test("a token in the header or the path opens it, and never reaches the provider", async () => {
  await using rig = await start();
  const prefix = `/_clawmend/relay/${rig.token}`;
  const headers = { ...PROXIED, host: "any.example", authorization: "Bearer key", referer: rig.origin + prefix };
  expect([await rig.ask({ ...headers, "x-clawmend-token": rig.token }), await rig.ask(headers, prefix)]).toEqual([
    200, 200,
  ]);
  for (const { url, headers } of rig.provider.exchanges) {
    expect([url, headers.authorization]).toEqual(["/v1/chat/completions", "Bearer key"]);
    expect(JSON.stringify(headers)).not.toMatch(/clawmend|192\.0\.2\.7/);
  }
});

test("a token of another role, in the provider's header, from a web page, or removed, does not", async () => {
  await using rig = await start();
  const reader = addToken(rig.home, { name: "monitor", role: "read" });
  expect(await rig.ask({ ...PROXIED, "x-clawmend-token": reader })).toBe(403);
  expect(await rig.ask({ ...PROXIED, authorization: `Bearer ${rig.token}` })).toBe(401);
  expect(await rig.ask({ origin: "https://page.example" }, `/_clawmend/relay/${rig.token}`)).toBe(403);
  expect(await rig.ask({}, "/_clawmend/relay/%")).toBe(401);
  removeTokens(rig.home, "laptop");
  expect(await rig.ask({ "x-clawmend-token": rig.token })).toBe(401);
  expect(rig.provider.exchanges).toHaveLength(0);
});

test.for([
  [PROXIED, 401, false],
  [{}, 200, true],
])("with %o, a client that asks before it sends its body gets %i", async ([more, status, isAskedFor]) => {
  await using rig = await start();
  const headers = { ...more, expect: "100-continue", "content-length": BODY.length };
  const asking = request(`${rig.origin}/v1/chat/completions`, { method: "POST", headers }).on("error", () => {});
  asking.on("continue", () => asking.end(BODY));
  const [response] = await once(asking, "response");
  expect([response.statusCode, asking.writableEnded]).toEqual([status, isAskedFor]);
  asking.destroy();
});

test("a redirect keeps the token in the path, and leads the header to no other host", async () => {
  await using rig = await start();
  const seen = [];
  const elsewhere = createServer(({ url, headers }, response) => response.end(String(seen.push([url, headers]))));
  const away = `http://127.0.0.1:${await listen(elsewhere)}/file`;
  await rig.routeTo(({ url }, response) => {
    if (url === "/v1/moved") response.end("here");
    else response.writeHead(307, { location: url === "/v1/away" ? away : "/v1/moved" }).end();
  });
  const byPath = (path) => fetch(`${rig.origin}/_clawmend/relay/${rig.token}/r/other/v1/${path}`, { headers: PROXIED });
  const byHeader = (path) =>
    fetch(`${rig.origin}/r/other/v1/${path}`, { headers: { ...PROXIED, "x-clawmend-token": rig.token } });
  for (const ask of [byPath, byHeader]) expect(await (await ask("within")).text()).toBe("here");
  expect([(await byHeader("away")).status, (await byPath("away")).status]).toEqual([502, 200]);
  expect(seen).toHaveLength(1);
  expect(JSON.stringify(seen)).not.toContain(rig.token);
});

test("a reply that a browser might run is sandboxed, and a model's reply gains nothing", async () => {
  await using rig = await start();
  await rig.routeTo(({ headers }, response) => {
    const type = headers["x-type"] ? { "content-type": headers["x-type"] } : {};
    response.writeHead(200, { ...type, "content-security-policy": "script-src *" }).end("<script></script>");
  });
  const get = (headers) => send(`${rig.origin}/r/other/v1/files/1`, { headers });
  for (const type of ["text/html", "image/svg+xml", "application/json;a=b, text/html", ""]) {
    const { headers, text } = await get({ "x-type": type });
    expect([headers["content-security-policy"], text]).toEqual(["sandbox; default-src 'none'", "<script></script>"]);
  }
  for (const type of ["application/json; charset=utf-8", "text/event-stream", "application/x-ndjson"]) {
    expect((await get({ "x-type": type })).headers["content-security-policy"]).toBe("script-src *");
  }
  for (const use of ["script", "serviceworker", "iframe"])
    expect((await get({ "sec-fetch-dest": use })).status).toBe(403);
});

test("health tells a stranger only the status", async () => {
  await using rig = await start();
  const reader = addToken(rig.home, { name: "monitor", role: "read" });
  const ask = async (path, token) => {
    const headers = { ...PROXIED, host: "any.example", authorization: `Bearer ${token}` };
    return JSON.parse((await send(`${rig.origin}/_clawmend/health${path}`, { headers })).text);
  };
  for (const path of ["", "/ready"]) expect(await ask(path, rig.token)).toEqual({ status: "ok" });
  expect(await ask("/ready", reader)).toMatchObject({ pid: process.pid, store: { state: "up" } });
});
