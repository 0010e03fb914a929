// biome-ignore-all lint/suspicious/noTemplateCurlyInString: rules name variables this way.
import { expect, it } from "vitest";
import { look, serve } from "../../../test/support/lookups.ts";

function ask(lookup, { fields = {}, ...options } = {}) {
  const rules = [{ tool: "send", receipt: "id=(\\w+)", lookup: { proves_absence: true, ...lookup } }];
  return look({ kind: "rule", match: "send", fields }, { rules, ...options });
}

it.each([
  [undefined, [{ id: 7 }], "7"],
  [undefined, { id: "o1", error: "card declined" }, "o1"],
  [undefined, { found: true }, '{"found":true}'],
  [undefined, { items: [1], count: 1 }, '{"items":[1],"count":1}'],
  ["data.items", { data: { items: [{ url: "https://x.test/1" }] } }, "https://x.test/1"],
  ["items.0.state", { code: 0, msg: "ok", items: [{ state: "sent" }] }, "sent"],
  ["count", { count: 2, errors: [] }, "2"],
])("finds it at %s in %j", async (found, json, receipt) => {
  const { origin } = await serve(() => ({ json }));
  expect(await ask({ url: origin, found })).toEqual({ is: "present", receipt });
});

it.each([
  [undefined, { status: 404 }],
  [undefined, { status: 410 }],
  [undefined, { json: [] }],
  ["items", { json: { items: [] } }],
  ["items.0.id", { json: { items: [] } }],
  ["order.id", { json: { order: null } }],
  ["found", { json: { found: false } }],
  ["count", { json: { count: 0 } }],
])("misses it at %s in %j, which is proof only if the rule says so", async (found, reply) => {
  const { origin } = await serve(() => reply);
  expect(await ask({ url: origin, found })).toEqual({ is: "absent" });
  expect(await ask({ url: origin, found, proves_absence: false })).toMatchObject({ is: "unsure" });
});

it.each([
  [undefined, { json: { items: [] } }],
  [undefined, { json: { count: 0, page: 1 } }],
  [undefined, { json: { _id: "k1", found: false } }],
  [undefined, { json: { object: "list", data: [], url: "/v1/charges" } }],
  [undefined, { json: { id: "request-1", data: { items: [] } } }],
  [undefined, { json: { message: "Please sign in", url: "/login" } }],
  [undefined, { json: "not found" }],
  [undefined, { text: "<html>Sign in</html>" }],
  [undefined, { status: 202, json: [] }],
  [undefined, { status: 401, json: [] }],
  [undefined, { text: `["${"x".repeat(17_000_000)}"]` }],
  ["itmes", { json: { items: [] } }],
  ["constructor", { json: {} }],
  ["count", { json: { count: "0" } }],
  ["data", { json: { data: { items: [], page: 1 } } }],
  ["data", { json: { data: null, errors: [{ message: "Unauthorized" }] } }],
  ["data", { json: { code: "401", data: null } }],
  ["data", { json: { status: 500, data: null } }],
  ["data", { json: { code: 99991663, msg: "Invalid access token", data: [] } }],
])("is unsure about answer %#", async (found, reply) => {
  const { origin } = await serve(() => reply);
  expect(await ask({ url: origin, found })).toMatchObject({ is: "unsure" });
});

it("encodes placeholders, and reads no variable in them", async () => {
  const { host, requests } = await serve(() => ({ json: [] }));
  const lookup = { url: `http://me:\${PIN}@${host}/{receipt}/{field.a.b}?key={key}`, headers: { "X-Pin": "${PIN}" } };
  await ask(lookup, { fields: { "a.b": "../${PIN}" }, key: "a&b=#", output: "id=r1", env: { PIN: "1234" } });
  expect(requests).toMatchObject([
    {
      url: "/r1/..%2F%24%7BPIN%7D?key=a%26b%3D%23",
      headers: { "x-pin": "1234", authorization: `Basic ${btoa("me:1234")}` },
    },
  ]);
});

it.each([
  ["{receipt}", "there is no value for {receipt}"],
  ["{field.gone}", "there is no value for {field.gone}"],
  ["{kye}", "there is no value for {kye}"],
  ["${UNSET}", "the variable UNSET is not set"],
  ["{field.up}", '".." cannot be put in a URL'],
  ["{field.masked}", "{field.masked} looked like a secret, so its value was not stored"],
])("asks nothing if it cannot fill in %s", async (path, reason) => {
  const { origin, requests } = await serve(() => ({ status: 404 }));
  const fields = { up: "..", masked: "[redacted-0123abcd]" };
  expect(await ask({ url: `${origin}/${path}` }, { fields })).toEqual({ is: "unsure", reason });
  expect(requests).toEqual([]);
});

it("follows a redirect only within the origin", async () => {
  const other = await serve(() => ({ json: [1] }));
  const moves = { "/near": "/there", "/far": other.origin, "/login": "/nowhere", "/loop": "/loop" };
  const { origin } = await serve(({ pathname }) => {
    if (pathname in moves) return { status: 302, headers: { location: moves[pathname] } };
    return pathname === "/there" ? { json: [1] } : { status: 404 };
  });
  const findings = await Promise.all(Object.keys(moves).map((path) => ask({ url: origin + path })));
  expect(findings.map(({ is }) => is)).toEqual(["present", "unsure", "unsure", "unsure"]);
  expect(other.requests).toEqual([]);
});

it("goes through the user's proxy, but not to loopback", async () => {
  const service = await serve(() => ({ json: [1] }));
  const proxy = await serve(() => ({ status: 502 }));
  proxy.server.on("connect", (request, socket) => {
    proxy.requests.push(request);
    socket.end("HTTP/1.1 502 Bad Gateway\r\n\r\n");
  });
  const env = { HTTP_PROXY: proxy.origin };
  expect(await ask({ url: service.origin }, { env })).toMatchObject({ is: "present" });
  expect(await ask({ url: service.origin.replace("127.0.0.1", "shop.localhost") }, { env })).toMatchObject({
    is: "unsure",
  });
  expect(proxy.requests.map(({ url }) => url)).toEqual([expect.stringContaining("shop.localhost")]);
});

it("is unsure once the rule has left the config", async () => {
  expect((await ask({}, { rules: [] })).reason).toBe("the rule for send is no longer in config.yaml");
});
