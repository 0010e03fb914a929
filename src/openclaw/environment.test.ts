import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test, vi } from "vitest";
import { temporaryHome } from "../../test/support/cli.ts";
import { environmentFiles, gatewayEnvironment } from "./environment.ts";
import { findInstall } from "./install.ts";

// No file's mode keeps root out, and the tests may run as root.
vi.mock("node:fs", async (original) => {
  const fs = await original();
  function readFileSync(file, options) {
    if (String(file).endsWith("gateway.env")) throw Object.assign(new Error("permission denied"), { code: "EACCES" });
    return fs.readFileSync(file, options);
  }
  return { ...fs, readFileSync };
});

test("a file of variables that is closed to this user hides no other variable", () => {
  const install = findInstall(undefined, { HOME: temporaryHome() });
  for (const [at, file] of environmentFiles(install).entries()) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `FILE_${at}=a`);
  }
  expect(gatewayEnvironment(install, { INLINE: "b" }, { SHELL: "c" })).toEqual({
    FILE_1: "a",
    INLINE: "b",
    SHELL: "c",
  });
});
