import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { configSchema } from "../../src/config/schema.ts";
import { lookUp } from "../../src/effects/lookups/look-up.ts";

export const ATTEMPTED_AT = Date.now() - 60_000;

/** None of the user's own settings, proxies or tokens. */
export function bareEnv(home) {
  const identity = { GIT_AUTHOR_NAME: "T", GIT_COMMITTER_NAME: "T", EMAIL: "t@example.com", GIT_CONFIG_NOSYSTEM: "1" };
  return { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, HOME: home, USERPROFILE: home, ...identity };
}

export function folder() {
  const path = mkdtempSync(join(tmpdir(), "clawmend-lookup-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true, maxRetries: 3 }));
  return path;
}

export function look(lookup, { rules = [], env = {}, signal = AbortSignal.timeout(25_000), ...sought } = {}) {
  return lookUp(
    lookup,
    { key: "k1", target: "shop", attemptedAt: ATTEMPTED_AT, output: "", ...sought },
    { rules: configSchema.parse({ effects: { rules } }).effects.rules, env: { ...bareEnv(folder()), ...env }, signal },
  );
}

/** `answer` gives `{ status, headers, json }` or `{ text }`, or nothing to leave the request hanging. */
export async function serve(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const reply = answer(new URL(request.url, `http://${request.headers.host}`), request);
    if (!reply) return;
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    response.end(reply.text ?? JSON.stringify(reply.json));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const host = `127.0.0.1:${server.address().port}`;
  return { server, host, origin: `http://${host}`, requests };
}

/** GitHub's lists as documented. Each item has `at`, the time of its creation by our clock. */
export function gitHub(items, { skewMs = 0 } = {}) {
  const stamp = (at) => new Date(at + skewMs).toISOString().replace(/\.\d+/, "");
  return (url) => {
    const query = Object.fromEntries(url.searchParams);
    const isAscending = url.pathname.endsWith("/comments") || query.direction === "asc";
    const listed = items
      .map(({ at, ...item }, index) => ({ state: "open", created_at: stamp(at), html_url: `item-${index}`, ...item }))
      .filter((item) => !query.since || item.created_at >= query.since)
      .filter((item) => query.state === "all" || item.state === "open")
      .filter((item) => ["ref", "environment"].every((name) => !query[name] || item[name] === query[name]))
      .sort((a, b) => a.created_at.localeCompare(b.created_at) * (isAscending ? 1 : -1));
    const [page, size] = [Number(query.page ?? 1), Math.min(100, query.per_page ?? 30)];
    url.searchParams.set("page", page + 1);
    const link = listed.length > page * size ? { link: `<${url}>; rel="next"` } : {};
    const headers = { date: new Date(Date.now() + skewMs).toUTCString(), ...link };
    return { headers, json: listed.slice((page - 1) * size, page * size) };
  };
}

/** `times` has each version's time of publication. */
export function packument(name, times) {
  const versions = Object.fromEntries(Object.keys(times).map((version) => [version, { name, version, dist: {} }]));
  const time = Object.fromEntries(Object.entries(times).map(([version, at]) => [version, at && new Date(at)]));
  return { json: { name, versions, time, "dist-tags": { latest: Object.keys(times)[0] } } };
}

/** A repository with one commit, and an empty bare `origin`. */
export function repository() {
  const root = folder();
  const [cwd, bare] = [join(root, "work"), join(root, "origin.git")];
  const run = (...args) => execFileSync("git", args, { env: bareEnv(root), encoding: "utf8", stdio: "pipe" }).trim();
  const git = (...args) => run("-C", cwd, ...args);
  let commits = 0;
  function commit() {
    git("commit", "--allow-empty", "-m", `Commit ${++commits}`);
    return git("rev-parse", "HEAD");
  }
  run("init", "--bare", "-b", "main", bare);
  run("init", "-b", "main", cwd);
  git("remote", "add", "origin", bare);
  const lookup = { kind: "git", cwd, remote: "origin", ref: "refs/heads/main", source: commit() };
  return { root, bare, git, commit, lookup };
}
