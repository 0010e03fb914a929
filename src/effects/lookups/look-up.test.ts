import { once } from "node:events";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folder, gitHub, look, packument, repository, serve } from "../../../test/support/lookups.ts";
import { hashOfProse } from "../hash.ts";

const COMMIT = "a".repeat(40);

/** For each kind: how it asks the service at `origin`, and what that service answers. */
const KINDS = {
  command: {
    missing: "absent",
    answer: (isThere) => () => ({ status: isThere ? 200 : 404 }),
    ask(origin, cwd) {
      const script = `fetch("${origin}").then(({ status }) => { process.exitCode = { 200: 0, 404: 3 }[status] ?? 1 })`;
      writeFileSync(join(cwd, "check.js"), script);
      return { lookup: { kind: "command", command: "node check.js", cwd, env: {} } };
    },
  },
  rule: {
    missing: "absent",
    answer: (isThere) => () => ({ json: isThere ? [{ id: 1 }] : [] }),
    ask: (origin) => ({
      lookup: { kind: "rule", match: "send", fields: {} },
      rules: [{ tool: "send", lookup: { url: `${origin}/?key={key}`, proves_absence: true } }],
    }),
  },
  github: {
    missing: "unsure",
    answer: (isThere) => gitHub(isThere ? [{ at: Date.now(), title: "Bug" }] : []),
    ask: (api) => ({
      lookup: { kind: "github", api, repo: "o/r", object: { type: "issue", titleHash: hashOfProse("Bug") } },
    }),
  },
  git: {
    missing: "absent",
    // Git's dumb HTTP protocol.
    answer: (isThere) => (url) => {
      const refs = `${COMMIT}\trefs/heads/${isThere ? "main" : "other"}\n`;
      return {
        headers: { "content-type": "text/plain" },
        text: url.pathname.endsWith("refs") ? refs : "ref: refs/heads/main\n",
      };
    },
    ask: (origin) => ({ lookup: { ...repository().lookup, remote: `${origin}/r.git`, source: COMMIT } }),
  },
  npm: {
    missing: "unsure",
    answer: (isThere) => () => packument("tool", { "0.9.0": 1, ...(isThere && { "1.0.0": Date.now() }) }),
    ask: (registry, cwd) => ({ lookup: { kind: "npm", cwd, registry, name: "tool", version: "1.0.0" } }),
  },
};

function snapshot(path) {
  return readdirSync(path, { recursive: true }).map((name) => [name, statSync(join(path, name)).mtimeMs]);
}

describe.each(Object.entries(KINDS))("a %s look-up", (_, kind) => {
  async function start(answer) {
    const service = await serve(answer);
    const home = folder();
    const { lookup, rules } = kind.ask(service.origin, home);
    const files = () => [snapshot(home), snapshot(lookup.cwd ?? home)];
    return { ...service, files, look: (signal) => look(lookup, { rules, signal, env: { HOME: home } }) };
  }

  it("finds a write that is there, and writes nothing", async () => {
    const { look, files, requests } = await start(kind.answer(true));
    const before = files();
    expect(await look()).toMatchObject({ is: "present" });
    expect(new Set(requests.map(({ method }) => method))).toEqual(new Set(["GET"]));
    expect(files()).toEqual(before);
  });

  it(`is ${kind.missing} about one that is not`, async () => {
    expect(await (await start(kind.answer(false))).look()).toMatchObject({ is: kind.missing });
  });

  it("is unsure when the source fails", async () => {
    const { look } = await start(() => ({ status: 503, json: [] }));
    expect(await look()).toEqual({ is: "unsure", reason: expect.stringMatching(/503|exited with 1/) });
  });

  it("is unsure when the source is down", async () => {
    const { look, server } = await start(() => undefined);
    server.on("connection", (socket) => socket.resetAndDestroy());
    expect(await look()).toMatchObject({ is: "unsure" });
  });

  it("ends at the signal when the source hangs, and leaves nothing waiting", async () => {
    const { look, server } = await start(() => undefined);
    const controller = new AbortController();
    const finding = look(controller.signal);
    const [{ socket }] = await once(server, "request");
    const closed = new Promise((resolve) => socket.on("close", resolve));
    controller.abort();
    expect(await finding).toEqual({ is: "unsure", reason: "the look-up did not finish in time" });
    await closed;
  });
});

it("is unsure about a kind that it does not know", async () => {
  expect(await look({ kind: "pigeon" })).toMatchObject({ is: "unsure" });
});
