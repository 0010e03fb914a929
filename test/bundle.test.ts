import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { clawmend, homeOn, MAIN, temporaryHome } from "./support/cli.ts";
import { sharedDatabase } from "./support/postgres.ts";

// tsc alone leaves every command in its own files.
const isBundled = readFileSync(join(dirname(MAIN), "program.js"), "utf8").includes("../bundle/");

const COUNTER = `
  import { registerHooks } from "node:module";
  let files = 0;
  registerHooks({ load: (url, context, next) => ((files += url.startsWith("file:")), next(url, context)) });
  process.on("exit", () => console.error(files, process.moduleLoadList.some((name) => name.includes("undici"))));`;

test.skipIf(!isBundled).each([
  [["check", "--no-network"], 70],
  [["heal", "--no-network", "--dry-run"], 70],
  [["cases", "match", "the gateway is down"], 35],
  [["run", "--key", "a", "--", process.execPath, "-v"], 35],
])("%j loads few files, and no HTTP client that it does not use", async (args, most) => {
  const home = temporaryHome();
  const counter = join(home, "counter.mjs");
  writeFileSync(counter, COUNTER);
  const { stdout, stderr } = await clawmend(home, args, { NODE_OPTIONS: `--import=${pathToFileURL(counter)}` });
  const [files, hasUndici] = stderr.split("\n").at(-1).split(" ");
  expect(stdout).not.toBe("");
  expect(Number(files)).toBeLessThan(most);
  expect(hasUndici).toBe("false");
});

test.skipIf(!isBundled)("the packed plugin reaches PostgreSQL with no pg beside it", async () => {
  const home = homeOn(await sharedDatabase());
  cpSync(join(dirname(MAIN), "../bundle/plugin/index.js"), join(home, "plugin.mjs"));
  const root = join(dirname(MAIN), "../..");
  const { pg: _, ...others } = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).dependencies;
  for (const name of Object.keys(others)) {
    mkdirSync(dirname(join(home, "node_modules", name)), { recursive: true });
    symlinkSync(join(root, "node_modules", name), join(home, "node_modules", name));
  }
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
