import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { clawmend, MAIN, temporaryHome } from "./support/cli.ts";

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
