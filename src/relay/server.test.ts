import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request as httpRequest } from "node:http";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { serve, temporaryHome } from "../../test/support/cli.ts";
import { send } from "../../test/support/send.ts";
import { routesPath, writeRoutes } from "../config/routes.ts";
import { ask, bodyOf } from "../drill/ask.ts";
import { inOrder, startProvider } from "../drill/provider.ts";
import { startRig } from "../drill/rig.ts";
import { storePath } from "../store/location.ts";
import { startDiversion } from "./diversion.ts";

const ANSWER = { text: "A sound answer." };
const QUESTION = { protocol: "chat", model: "m" };
const QUICK = { retry: { schedule: ["10ms"] } };

/** Routes `/r/other` to a server of the test's own. */
async function routeTo(rig, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const upstream = `http://127.0.0.1:${server.address().port}/v1`;
  writeRoutes(rig.home, [{ id: "other", provider: "other", upstream }]);
  return { base: `${rig.origin}/r/other/v1`, upstream };
}

describe("guards", () => {
  test.for([
    { host: "rebound.example" },
    { host: "127.0.0.1.rebound.example" },
    { origin: "https://page.example" },
    { origin: "http://localhost:1" },
    { origin: "null" },
    { "sec-fetch-site": "cross-site" },
  ])("%o is refused", async (headers) => {
    await using rig = await startRig(inOrder(ANSWER));
    const options = { method: "POST", headers };
    expect((await send(`${rig.origin}/v1/chat/completions`, options, bodyOf(QUESTION))).status).toBe(403);
    expect((await send(`${rig.origin}/_clawmend/health`, { headers })).status).toBe(403);
    expect(rig.provider.exchanges).toHaveLength(0);
  });

  test("only configured upstreams are called", async () => {
    await using rig = await startRig(inOrder(ANSWER));
    for (const path of ["/r/unknown/v1/chat/completions", `${rig.provider.origin}/v1/chat/completions`]) {
      expect((await send(rig.origin, { method: "POST", path }, bodyOf(QUESTION))).status).toBe(404);
    }
    expect(rig.provider.exchanges).toHaveLength(0);
  });

  test("a body announced as over 64 MB gets a 413 before it is sent", async () => {
    await using rig = await startRig(inOrder(ANSWER));
    const headers = { "content-length": 64 * 2 ** 20 + 1 };
    const request = httpRequest(`${rig.origin}/v1/chat/completions`, { method: "POST", headers }).on("error", () => {});
    request.flushHeaders();
    const [response] = await once(request, "response");
    expect([response.statusCode, await readText(response)]).toEqual([413, expect.stringContaining("64 MB")]);
    request.destroy();
  });

  test("an unannounced body over 64 MB gets a 413, and one just under is served", async () => {
    await using rig = await startRig(inOrder(ANSWER));
    const options = { method: "POST", headers: { "transfer-encoding": "chunked" } };
    const sized = (megabytes) => bodyOf({ ...QUESTION, body: { padding: "x".repeat(megabytes * 2 ** 20) } });
    expect((await send(`${rig.origin}/v1/chat/completions`, options, sized(65))).status).toBe(413);
    expect(rig.provider.exchanges).toHaveLength(0);
    expect((await send(`${rig.origin}/v1/chat/completions`, options, sized(63))).status).toBe(200);
  });
});

describe("passing through", () => {
  test("the provider gets the client's bytes, query and credential", async () => {
    await using rig = await startRig(inOrder(ANSWER));
    const body =
      '{ "model":"m",\n"stream" : true, "seed": 12345678901234567890, "messages":[{"role":"user","content":"\\u4f60好"}]}';
    const headers = { authorization: "Bearer secret", "x-custom": "kept" };
    await send(`${rig.origin}/v1/chat/completions?api-version=1`, { method: "POST", headers }, body);
    const host = `127.0.0.1:${rig.provider.port}`;
    expect(rig.provider.exchanges[0]).toMatchObject({
      url: "/v1/chat/completions?api-version=1",
      text: body,
      headers: { ...headers, host },
    });
  });

  test.for([
    ["/embeddings", '{"input":"a"}'],
    ["/chat/completions", "not JSON"],
    ["/responses", '{"background":true}'],
    ["/threads/thread_1/messages", '{"role":"user"}'],
  ])("%s with %s goes once and comes back unchanged", async ([path, body]) => {
    await using rig = await startRig(inOrder(ANSWER));
    const seen = [];
    const { base } = await routeTo(rig, async (request, response) => {
      seen.push([request.url, await readText(request)]);
      response.writeHead(503, { "x-own": "yes" }).end("busy");
    });
    expect(await send(base + path, { method: "POST" }, body)).toMatchObject({
      status: 503,
      text: "busy",
      headers: { "x-own": "yes" },
    });
    expect(seen).toEqual([[`/v1${path}`, body]]);
  });

  test("a redirect within the provider is followed through the relay, with the credential", async () => {
    await using rig = await startRig(inOrder(ANSWER));
    const { base, upstream } = await routeTo(rig, (request, response) => {
      if (request.url === "/v1/moved") response.end(request.headers.authorization);
      else response.writeHead(307, { location: `${upstream}/moved` }).end();
    });
    const response = await fetch(`${base}/chat/completions`, {
      method: "POST",
      headers: { authorization: "k" },
      body: "{}",
    });
    expect(await response.text()).toBe("k");
  });

  test("cron's probe is answered while the provider hangs, and a slow listing with a key is not cut", async () => {
    await using rig = await startRig(inOrder(ANSWER));
    const { base } = await routeTo(rig, (_, response) => setTimeout(() => response.end("listing"), 2000));
    const [probe, listing] = await Promise.all([
      send(`${base}/models`),
      send(`${base}/models`, { headers: { authorization: "k" } }),
    ]);
    expect(probe).toMatchObject({ status: 504, text: expect.stringContaining("the relay is up") });
    expect(listing).toMatchObject({ status: 200, text: "listing" });
  });
});

describe("the client", () => {
  test("sees text before the reply has ended, but no tool call", async () => {
    const { promise: shown, resolve } = Promise.withResolvers();
    await using rig = await startRig(
      inOrder(async (exchange) => {
        const { opening, content, closing } = exchange.frames({
          text: "Early.",
          call: { name: "read", argumentsText: "{}" },
        });
        await exchange.write([...opening, content[0]]);
        await shown;
        await exchange.write(content.slice(1));
        await sleep(200);
        expect(seen).not.toContain("tool_calls");
        exchange.response.end(closing.join(""));
      }),
    );
    let seen = "";
    const onText = (soFar) => {
      seen = soFar;
      if (soFar.includes("Early.")) resolve();
    };
    expect((await rig.ask({ ...QUESTION, onText })).text).toContain("tool_calls");
  });

  test.for(["no-answer", "silence-in-text", "status-503"])(
    "cancels the work by hanging up during %s",
    async (fault) => {
      await using rig = await startRig(inOrder(fault), { retry: { schedule: ["20s"] } });
      const hangUp = new AbortController();
      const asked = rig.ask({ ...QUESTION, signal: hangUp.signal }).catch(() => {});
      await vi.waitUntil(() => rig.provider.exchanges.length > 0, 10_000);
      await sleep(100);
      hangUp.abort();
      await asked;
      await vi.waitUntil(async () => (await rig.events()).at(-1)?.action === "cancel", 10_000);
      await vi.waitUntil(() => rig.provider.exchanges[0].response.destroyed, 10_000);
      expect(rig.provider.exchanges).toHaveLength(1);
    },
  );

  test("slows the provider down by reading slowly, which is not the provider's silence", async () => {
    let written = 0;
    const PIECES = 3000;
    await using rig = await startRig(
      inOrder(async (exchange) => {
        exchange.start();
        for (; written < PIECES; written++) {
          const [frame] = exchange.frames({ text: `${written} ${"text ".repeat(2000)}`, pieceLength: 20_000 }).content;
          if (!exchange.response.write(frame)) await once(exchange.response, "drain");
        }
        exchange.response.end(exchange.frames({}).closing.join(""));
      }),
      { stall: { timeout: "1s" } },
    );
    const request = httpRequest(`${rig.origin}/v1/chat/completions`, { method: "POST" }).end(bodyOf(QUESTION));
    const [response] = await once(request, "response");
    await sleep(2000);
    expect(written).toBeLessThan(PIECES);
    expect((await readText(response)).endsWith("data: [DONE]\n\n")).toBe(true);
  });
});

describe("the journal", () => {
  test("holds no credential, prompt, reply or error text", async () => {
    const echo = (exchange) =>
      exchange.refuse(500, "SECRET-type", `Failed for ${exchange.headers.authorization}: ${exchange.text}`);
    await using rig = await startRig(inOrder(echo, { text: "SECRET-reply" }), QUICK);
    const body = { messages: [{ role: "user", content: "SECRET-prompt" }] };
    await rig.ask({ ...QUESTION, body, headers: { authorization: "Bearer SECRET-key" } });
    expect(await rig.events()).toHaveLength(2);
    for (const name of readdirSync(rig.home))
      expect(readFileSync(join(rig.home, name), "latin1")).not.toContain("SECRET");
  });

  test("fails no turn while it is locked, and catches up afterwards", async () => {
    vi.spyOn(console, "error").mockImplementationOnce(() => {});
    await using rig = await startRig(inOrder("status-500", ANSWER), QUICK);
    const locker = new DatabaseSync(storePath(rig.home));
    locker.exec("begin immediate");
    expect((await rig.ask(QUESTION)).status).toBe(200);
    expect(await rig.events()).toEqual([]);
    expect((await send(`${rig.origin}/_clawmend/health`)).text).toContain("locked");
    locker.close();
    expect(await rig.events()).toMatchObject([{ action: "retry" }, { action: "answer" }]);
  });

  test("fails no turn when its file is corrupt, and leaves the file alone", async () => {
    const [home, provider] = [temporaryHome(), await startProvider(inOrder("status-500", ANSWER))];
    onTestFinished(() => provider.stop());
    writeFileSync(storePath(home), "not a database ".repeat(100));
    const relay = await serve(home, ["--upstream", provider.origin]);
    expect((await ask(relay.origin, QUESTION)).status).toBe(200);
    expect((await relay.stop()).stderr).toContain("The journal cannot be written");
    expect(readFileSync(storePath(home), "utf8")).toBe("not a database ".repeat(100));
  });
});

test("the routes that worked stay in force when their file is damaged", async () => {
  const warn = vi.spyOn(console, "error").mockImplementationOnce(() => {});
  await using rig = await startRig(inOrder(ANSWER));
  const { base } = await routeTo(rig, (_, response) => response.end("here"));
  await send(`${base}/files`);
  writeFileSync(routesPath(rig.home), "{");
  await sleep(300);
  expect((await send(`${base}/files`)).text).toBe("here");
  expect(warn).toHaveBeenCalledWith(expect.stringContaining("routes.json"));
});

test("a drill's request is diverted without its credential, and no other request is", async () => {
  await using rig = await startRig(inOrder(ANSWER));
  const drill = await startProvider(inOrder(ANSWER));
  onTestFinished(() => drill.stop());
  const marker = "drill-0123456789abcdef";
  using _ = startDiversion(rig.home, { marker, port: drill.port, expiresAt: Date.now() + 60_000 });
  await sleep(300);
  for (const user of [marker, "another turn"])
    await rig.ask({ ...QUESTION, body: { user }, headers: { authorization: "k" } });
  expect(drill.exchanges.map(({ body, headers }) => [body.user, headers.authorization])).toEqual([[marker, undefined]]);
  expect(rig.provider.exchanges.map(({ body }) => body.user)).toEqual(["another turn"]);
});
