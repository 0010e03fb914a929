// The packed tarball, unpacked outside the checkout beside links to the dependencies that it declares.
// `npm run test:release` installs it for real.
import { once } from "node:events";
import * as fs from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "../e2e/support/openclaw.ts";
import { startSandbox } from "../src/drill/sandbox.ts";
import { probeRelay } from "../src/openclaw/status/relay.ts";
import { temporaryHome } from "./support/cli.ts";
import { expectPage, expectPostgres, expectTypedLibrary, node } from "./support/installed.ts";

const ROOT = join(import.meta.dirname, "..");
// tsc alone builds neither the page nor the uninstall script.
const isBuilt = fs.existsSync(join(ROOT, "dist/way-back"));
const eventually = (check) => vi.waitFor(check, { timeout: 25_000, interval: 100 });

describe.skipIf(!isBuilt || process.platform === "win32")("the tarball", () => {
  let [project, root, main, paths] = [];

  beforeAll(async () => {
    project = fs.mkdtempSync(join(tmpdir(), "clawmend's 安装 "));
    root = join(project, "node_modules/clawmend");
    main = join(root, "dist/cli/main.js");
    const pack = ["pack", "--ignore-scripts", "--offline", "--json", "--pack-destination", project];
    const [{ filename, files }] = JSON.parse((await execa("npm", pack, { cwd: ROOT })).stdout);
    paths = files.map(({ path }) => path);
    fs.mkdirSync(root, { recursive: true });
    await execa("tar", ["xzf", join(project, filename), "--strip-components=1"], { cwd: root });
    const { dependencies, peerDependencies } = JSON.parse(fs.readFileSync(join(root, "package.json"), "utf8"));
    for (const name of Object.keys({ ...dependencies, ...peerDependencies })) {
      fs.mkdirSync(dirname(join(project, "node_modules", name)), { recursive: true });
      fs.symlinkSync(join(ROOT, "node_modules", name), join(project, "node_modules", name));
    }
  }, 120_000);
  afterAll(() => fs.rmSync(project, { recursive: true, force: true }));

  test("holds no sources, tests or build leftovers, and only the library's types", () => {
    const wanted =
      /^(?:(?:dist|docs|examples|plugin|node_modules\/ms)\/|package\.json$|LICENSE$|(?:README|CHANGELOG)\.md$)/;
    expect(paths.filter((path) => !wanted.test(path) || /\.test\.|\.map$|\/\.|(?<!\.d)\.tsx?$/.test(path))).toEqual([]);
    expect(paths.filter((path) => path.endsWith(".d.ts")).length).toBeLessThan(50);
  });

  test("serves the page", () => expectPage(main));
  test("finds PostgreSQL's driver", () => expectPostgres(main));
  test("has a library with types that compile, which prints nothing itself", () => expectTypedLibrary(project));

  test("says in one line what it needs of an old Node", async () => {
    const old = 'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "20.20.2" })';
    const { exitCode, all } = await node(project, "--import", old, main, "status");
    expect([exitCode, all]).toEqual([1, expect.stringMatching(/^clawmend needs Node 24\.16[^\n]*$/)]);
  });

  test("can be removed without uninstall: requests pass, and a script in the home takes setup back", async () => {
    await using provider = await startSandbox();
    const [home, port] = [temporaryHome(), await freePort()];
    const configFile = join(home, ".openclaw/openclaw.json");
    const acme = { baseUrl: `${provider.origin}/v1`, api: "openai-completions", models: [{ id: "m", name: "m" }] };
    const before = `// mine\n${JSON.stringify({ logging: { level: "info" }, models: { providers: { acme } } }, null, 2)}`;
    fs.mkdirSync(dirname(configFile));
    fs.writeFileSync(configFile, before);
    fs.writeFileSync(join(home, "config.yaml"), `relay: { port: ${port} }`);
    const { all } = await node(home, main, "setup", "--yes", "--no-service");
    expect(all).toContain(join(home, "uninstall.mjs"));
    const routed = fs.readFileSync(configFile, "utf8");
    const { baseUrl, localService } = JSON.parse(routed.replace("// mine", "")).models.providers.acme;

    fs.renameSync(join(project, "node_modules"), join(project, "gone"));
    const reinstall = () => fs.existsSync(root) || fs.renameSync(join(project, "gone"), join(project, "node_modules"));
    onTestFinished(reinstall);
    const withoutItsNode = localService.args.with(1, join(home, "gone/node"));
    const env = { PATH: dirname(process.execPath) };
    const standIn = execa(localService.command, withoutItsNode, { env, extendEnv: false, reject: false });
    onTestFinished(() => standIn.kill());
    await eventually(async () => expect(await probeRelay(port)).toMatchObject({ state: "running" }));
    const post = (url, headers) => once(request(url, { method: "POST", headers }).end("{}"), "response");
    const statusOf = async (...args) => (await post(...args))[0].resume().statusCode;
    expect(await statusOf(`${baseUrl}/chat?a=1`, { authorization: "key" })).toBe(201);
    expect(await statusOf(`${baseUrl}/chat`, { host: `rebound.example:${port}` })).toBe(403);
    expect(await statusOf(`${baseUrl}/chat`, { origin: "https://page.example" })).toBe(403);
    expect(await statusOf(baseUrl.replace("acme", "other"))).toBe(404);
    const headers = { authorization: "key", host: new URL(provider.origin).host };
    expect(provider.requests("/v1/chat")).toMatchObject([{ url: "/v1/chat?a=1", text: "{}", headers }]);
    provider.treat("/v1/chat", "reset");
    await expect(post(`${baseUrl}/chat`)).rejects.toMatchObject({ code: "ECONNRESET" });

    fs.writeFileSync(configFile, routed.replace('"info"', '"debug"'));
    expect(await node(home, "uninstall.mjs", "--what")).toMatchObject({
      exitCode: 2,
      all: expect.stringMatching(/^Usage/),
    });
    expect(await node(home, "uninstall.mjs", "--yes")).toMatchObject({ exitCode: 0, stderr: "" });
    expect(fs.readFileSync(configFile, "utf8")).toBe(before.replace('"info"', '"debug"'));

    reinstall();
    expect(await standIn).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("no turn is protected") });
  });
});
