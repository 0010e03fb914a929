import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { sql } from "../../../test/support/sqlite-damage.ts";
import { createPatient, write } from "../../../test/support/storage.ts";
import { probeDatabases } from "../storage/probes.ts";
import { probeInstall } from "./probe.ts";
import { reinstallLine } from "./reinstall.ts";
import { isBeingInstalled } from "./updating.ts";

const world = vi.hoisted(() => ({}));
vi.mock("../gateway/find.ts", () => ({ findGateway: async () => world.gateway }));
vi.mock("../gateway/updating.ts", () => ({ isUpdating: async () => world.isUpdating }));
vi.mock("../../openclaw/service/find.ts", () => ({ findService: () => world.service }));
vi.mock("../../system/proc.ts", () => ({ linuxPids: () => [process.pid], readProc: () => world.command }));

const CODE = "export const a = { b: 1 };\n";
const LISTED = ["dist/entry.js", "dist/chunk.mjs", "dist/types.d.ts", "dist/extensions/one/index.js"];
let it = null;
let root = "";
const inPrefix = (path) => join(it.userHome, "my prefix", path);
const probe = () => probeInstall(it.now());

beforeEach(() => {
  Object.assign(world, { gateway: { state: "not_running" }, isUpdating: false, service: undefined, command: "" });
  it = createPatient();
  root = inPrefix("lib/node_modules/openclaw");
  const manifest = {
    name: "openclaw",
    version: "2026.9.6",
    dependencies: { ws: "1" },
    openclaw: { schemaVersions: { state: 18, agent: 23 } },
  };
  write(join(root, "package.json"), JSON.stringify(manifest));
  for (const path of [...LISTED, "openclaw.mjs", "node_modules/ws/package.json"]) write(join(root, path), CODE);
  write(
    join(root, "dist/postinstall-content-inventory.json"),
    JSON.stringify(LISTED.map((path) => ({ path, size: CODE.length }))),
  );
  write(join(root, "node-version.mjs"), 'export const isSupportedOpenClawNodeVersion = (version) => version >= "v24";');
  write(join(root, "node-runtime-recovery.mjs"), "export const findUsableNodeRuntime = async () => null;");
  write(inPrefix("lib/node_modules/npm/package.json"), '{ "version": "11.9.0" }');
  mkdirSync(inPrefix("bin"));
  mkdirSync(it.home);
  symlinkSync(join(root, "openclaw.mjs"), inPrefix("bin/openclaw"));
  it.env.PATH = inPrefix("bin");
});
afterEach(() => rmSync(it.userHome, { recursive: true }));

const remove = (path) => () => rmSync(join(root, path), { recursive: true });

test("a package that is patched or slimmed is sound", async () => {
  write(join(root, "dist/chunk.mjs"), `${CODE}// patched\n`);
  for (const path of ["dist/types.d.ts", "dist/extensions/one"]) remove(path)();
  expect(await probe()).toEqual([]);
});

test.for([
  ["dist/chunk.mjs (missing)", "install-damaged", remove("dist/chunk.mjs")],
  ["dist/chunk.mjs (empty)", "install-damaged", () => write(join(root, "dist/chunk.mjs"), "")],
  ["dist/chunk.mjs (garbled)", "install-damaged", () => write(join(root, "dist/chunk.mjs"), CODE.slice(0, 20))],
  ["dist/entry.js (missing)", "install-damaged", remove("dist")],
  ["openclaw.mjs (missing)", "install-damaged", remove("openclaw.mjs")],
  ["depends on: ws", "install-damaged", remove("node_modules")],
  ["package.json", "install-damaged", remove("package.json")],
  ["is gone", "install-missing", remove(".")],
])("%s is told, with the command for that version", async ([text, kind, damage]) => {
  expect(await probe()).toEqual([]);
  damage();
  const [finding, ...others] = await probe();
  expect([finding.case, finding.detail.en, others]).toEqual([kind, expect.stringContaining(text), []]);
  expect(finding.advice.en.split("The command: ")[1]).toBe(
    `npm install -g --prefix '${inPrefix("")}' openclaw@2026.9.6`,
  );
});

test.for([
  ["OpenClaw's updater", () => Object.assign(world, { isUpdating: true })],
  ["npm's swap", () => mkdirSync(join(dirname(root), ".openclaw-Ab3dE6gh"))],
])("nothing is said while %s is at work", async ([, begin]) => {
  remove("dist")();
  begin();
  expect(await probe()).toEqual([]);
});

test.runIf(process.platform === "linux").for([
  ["node\0/usr/bin/pnpm\0add\0-g\0openclaw@latest\0", "/u/pnpm/global/5/node_modules/openclaw", true],
  ["node\0/usr/bin/pnpm\0add\0-g\0openclaw@latest\0", "/u/lib/node_modules/openclaw", false],
  ["npm install openclaw", "/u/.npm-global/lib/node_modules/openclaw", false],
  ["npm install openclaw", undefined, true],
])("%j may be installing %s: %s", ([command, path, isAtWork]) => {
  world.command = command;
  expect(isBeingInstalled(path)).toBe(isAtWork);
});

test("a profile beside a checkout is no swap", () => {
  mkdirSync(join(it.userHome, ".openclaw-personal"));
  expect(isBeingInstalled(join(it.userHome, "openclaw"))).toBe(false);
});

test("a package that cannot be seen is missing only if nothing could be running it", async () => {
  it.env.PATH = "";
  expect(await probe()).toMatchObject([{ case: "install-missing" }]);
  world.gateway.state = "ready";
  expect(await probe()).toEqual([]);
  world.gateway.state = "not_running";
  it.env.PATH = dirname(write(join(it.userHome, "shims/openclaw"), '#!/bin/sh\nexec asdf exec openclaw "$@"'));
  expect(await probe()).toEqual([]);
});

test("an old Node is a fault unless OpenClaw would find a better one, or its service names another", async () => {
  write(inPrefix("bin/node"), "#!/bin/sh\necho v20.11.0", 0o755);
  expect(await probe()).toMatchObject([{ case: "node-unsupported", isWarning: false }]);
  it.env.PATH += `:${dirname(process.execPath)}`;
  expect(await probe()).toMatchObject([{ case: "node-unsupported", isWarning: true }]);
  world.service = { command: [process.execPath, join(root, "dist/entry.js"), "gateway"] };
  expect(await probe()).toEqual([]);
  world.service.command[0] = inPrefix("removed/node");
  expect(await probe()).toMatchObject([
    { subject: inPrefix("removed/node"), advice: { en: expect.stringContaining("install --force") } },
  ]);
});

test("a database of a newer OpenClaw asks for that version, and is not called corrupt", async () => {
  sql(it.agent, "UPDATE schema_meta SET schema_version = 24, app_version = '2026.10.1'");
  expect(await probeDatabases(it.now())).toMatchObject([
    { case: "install-outdated", fixes: [], advice: { en: expect.stringMatching(/openclaw@2026.10.1$/) } },
  ]);
});

test.for([
  [
    "/u/.local/share/pnpm/global/5/.pnpm/openclaw@1/node_modules/openclaw",
    "pnpm add -g --force --allow-build=openclaw openclaw@1.2",
  ],
  ["/u/pnpm/store/v11/links/@/openclaw/1.2/a/node_modules/openclaw", "pnpm add -g --force"],
  ["/u/.bun/install/global/node_modules/openclaw", "bun add -g --force --trust openclaw@1.2"],
  ["/opt/homebrew/Cellar/openclaw-cli/1.2/libexec/lib/node_modules/openclaw", "brew reinstall openclaw-cli"],
  ["/u/.openclaw/tools/node-v24.19.0/lib/node_modules/openclaw", "bash -s -- --prefix /u/.openclaw --version 1.2"],
])("%s is reinstalled by its own manager", ([path, command]) => {
  expect(reinstallLine(it, { root: path, version: "1.2" })).toContain(command);
});

test("npm gets its scripts flag from 11.16, and no version that is not one", () => {
  write(inPrefix("lib/node_modules/npm/package.json"), '{ "version": "11.16.0" }');
  expect(reinstallLine(it, { root, version: "npm:other" })).toMatch(/ openclaw@latest --allow-scripts=openclaw$/);
});
