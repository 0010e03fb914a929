import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder, writesOf } from "../../../../test/support/recognising.ts";
import { readOutcome } from "../../outcome/outcome.ts";

function packageFolder() {
  const cwd = scratchFolder();
  writeFileSync(
    `${cwd}/package.json`,
    JSON.stringify({ name: "@acme/kit", version: "1.2.3", scripts: { test: "exit 1" } }),
  );
  return cwd;
}

test.each([
  ["npm publish", "@acme/kit@1.2.3", "1.2.3"],
  ["npm run build && pnpm publish --no-git-checks", "@acme/kit@1.2.3", "1.2.3"],
  ["npm version 2.0.0 && npm publish", "@acme/kit@2.0.0", "2.0.0"],
  ["npm version minor && npm publish", "@acme/kit@next", "1.3.0"],
  ["sed -i s/3/4/ package.json && npm publish", "@acme/kit@next", undefined],
])("%s publishes %s", (command, target, version) => {
  const [write] = writesOf(command, { cwd: packageFolder() });
  expect([write.target, write.lookup?.version]).toEqual([target, version]);
});

test.for([
  ["PUBLISH; false", 200, "confirmed"],
  ["PUBLISH 2>&1 | tail", 403, "absent"],
  ["PUBLISH", 500, "unknown"],
  ["npm test && PUBLISH", 200, "absent"],
])("real npm: %s, answered with %i, is %s", async ([shape, status, expected]) => {
  const cwd = packageFolder();
  const registry = createServer((request, response) => {
    request.resume().on("end", () => response.writeHead(request.method === "PUT" ? status : 404).end("{}"));
  });
  await new Promise((listening) => registry.listen(0, "127.0.0.1", listening));
  onTestFinished(() => void registry.close());
  const address = `//127.0.0.1:${registry.address().port}/`;
  writeFileSync(
    `${cwd}/.npmrc`,
    `registry=http:${address}\n${address}:_authToken=x\nfetch-retries=0\nupdate-notifier=false`,
  );

  const command = shape.replace("PUBLISH", "npm publish");
  const [{ signs }] = writesOf(command, { cwd });
  const env = { PATH: process.env.PATH, HOME: cwd };
  const { exitCode, all } = await execa("sh", ["-c", command], {
    cwd,
    env,
    extendEnv: false,
    all: true,
    reject: false,
  });
  expect(readOutcome(signs, { ending: exitCode ? "failed" : "succeeded", exitCode, output: all }).is).toBe(expected);
});
