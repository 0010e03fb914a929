import { once } from "node:events";
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { addToken } from "../src/access/tokens.ts";
import { clawmend, homeOn, MAIN, serve, temporaryHome } from "./support/cli.ts";
import { sharedDatabase } from "./support/postgres.ts";

// tsc alone leaves every command in its own files.
const isBundled = readFileSync(join(dirname(MAIN), "program.js"), "utf8").includes("../bundle/");

const DIST = join(dirname(MAIN), "..");
const importsOf = (text) =>
  [...text.matchAll(/(?:\bfrom |^import |\bimport\()["`]([\w@.][\w@./:-]*)["`]/gm)].map(([, name]) => name);

const COUNTER = `
  import { registerHooks } from "node:module";
  let files = 0;
  registerHooks({ load: (url, context, next) => ((files += url.startsWith("file:")), next(url, context)) });
  process.on("exit", () => console.error(files, process.moduleLoadList.some((name) => name.includes("undici"))));`;

function counting(home) {
  const counter = join(home, "counter.mjs");
  writeFileSync(counter, COUNTER);
  return { NODE_OPTIONS: `--import=${pathToFileURL(counter)}` };
}

test.skipIf(!isBundled).each([
  [["check", "--no-network"], 100],
  [["heal", "--no-network", "--dry-run"], 120],
  [["status"], 110],
  [["cases", "match", "the gateway is down"], 35],
  [["run", "--key", "a", "--", process.execPath, "-v"], 60],
])("%j loads few files, and no HTTP client that it does not use", async (args, most) => {
  const home = temporaryHome();
  const { stdout, stderr } = await clawmend(home, args, counting(home));
  const [files, hasUndici] = stderr.split("\n").at(-1).split(" ");
  expect(stdout).not.toBe("");
  expect(Number(files)).toBeLessThan(most);
  expect(hasUndici).toBe("false");
});

test.skipIf(!isBundled)("the packed plugin reaches PostgreSQL with no package beside it", async () => {
  const home = homeOn(await sharedDatabase());
  cpSync(join(DIST, "bundle/plugin/index.js"), join(home, "plugin.mjs"));
  const gateway = `
    const { default: plugin } = await import("./plugin.mjs");
    const anything = new Proxy(() => {}, { get: () => anything });
    let command;
    const api = { pluginConfig: { home: process.cwd() }, registerCommand: (given) => given.name === "clawmend" && (command = given) };
    plugin.register(new Proxy(api, { get: (_, name) => api[name] ?? anything }));
    console.log((await command.handler({ args: "approve 7", channel: "telegram", senderId: "7" })).text);`;
  const { stdout } = await execa(process.execPath, ["--input-type=module", "-e", gateway], { cwd: home });
  expect(stdout).toContain("There is no review item 7");
});

test.skipIf(!isBundled)("the packed plugin imports no package, since OpenClaw would copy it at each start", () => {
  const imports = importsOf(readFileSync(join(DIST, "bundle/plugin/index.js"), "utf8"));
  expect(imports).toContain("node:sqlite");
  expect(imports.filter((name) => !/^(node:|openclaw\/)/.test(name))).toEqual([]);
});

test.skipIf(!isBundled).each(["serve", "watch"])("%s is one file, which V8 holds at a byte a character", (name) => {
  const text = readFileSync(join(DIST, `bundle/${name}.js`), "utf8");
  expect(importsOf(text).filter((name) => name.startsWith("."))).toEqual(["../config/usage-error.js"]);
  expect(text.match(/\P{ASCII}/gu)).toBeNull();
});

test.skipIf(!isBundled)("serve starts with none of the packages that it seldom needs", async () => {
  const home = temporaryHome();
  const { stop } = await serve(home, [], counting(home));
  const [files] = (await stop()).stderr.split("\n").at(-1).split(" ");
  expect(Number(files)).toBeLessThan(35);
});

test.skipIf(!isBundled)("serve first loads its API after an upgrade has taken its files away", async () => {
  const home = temporaryHome();
  for (const path of ["bundle", "cli/main.js", "cli/program.js", "config/usage-error.js", "../package.json"])
    cpSync(join(DIST, path), join(home, "package/dist", path), { recursive: true });
  symlinkSync(join(DIST, "../node_modules"), join(home, "package/node_modules"), "junction");
  const args = [join(home, "package/dist/cli/main.js"), "serve", "--port", "0", "--json"];
  const child = execa(process.execPath, args, {
    env: { HOME: home, CLAWMEND_HOME: home },
    extendEnv: false,
    reject: false,
  });
  onTestFinished(() => child.kill() && child);
  const { url } = JSON.parse(await Promise.race([once(child.stdout, "data"), child.then(({ stderr }) => stderr)]));
  rmSync(join(home, "package/dist"), { recursive: true });
  const headers = { authorization: `Bearer ${addToken(home, { name: "anna", role: "read" })}` };
  expect((await fetch(`${url}/_clawmend/api/overview?range=24h`, { headers })).status).toBe(200);
});
