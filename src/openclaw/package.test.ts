import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { findPackage, locatePackage } from "./package.ts";

let user = "";
beforeEach(() => {
  user = realpathSync(mkdtempSync(join(tmpdir(), "clawmend package ")));
});
afterEach(() => rmSync(user, { recursive: true }));

function put(path, text) {
  mkdirSync(dirname(join(user, path)), { recursive: true });
  writeFileSync(join(user, path), text);
}

function packageAt(path, version = "2026.9.6") {
  put(`${path}/package.json`, JSON.stringify({ name: "openclaw", version }));
  put(`${path}/openclaw.mjs`, "");
  return join(user, path);
}

function npmInstall(prefix, version) {
  const root = packageAt(`${prefix}/lib/node_modules/openclaw`, version);
  mkdirSync(join(user, prefix, "bin"));
  symlinkSync("../lib/node_modules/openclaw/openclaw.mjs", join(user, prefix, "bin/openclaw"));
  return root;
}

const envWith = (...folders) => ({ HOME: user, PATH: folders.map((folder) => join(user, folder)).join(":") });
const find = (...folders) => findPackage(join(user, "home"), envWith(...folders));

test.for([
  [
    "pnpm 12",
    "openclaw",
    "global/v11/a/openclaw",
    `#!/bin/sh\nexec node  "$basedir_abs"/'../tools/global/v11/a/openclaw/openclaw.mjs' "$@"`,
  ],
  [
    "pnpm",
    "openclaw",
    "global/5/node_modules/openclaw",
    '#!/bin/sh\nexec "$basedir/node"  "$basedir/global/5/node_modules/openclaw/openclaw.mjs" "$@"',
  ],
  [
    "npm on Windows",
    "openclaw.cmd",
    "node_modules/openclaw",
    '@ECHO off\r\nendLocal & "%_prog%"  "%dp0%\\node_modules\\openclaw\\openclaw.mjs" %*\r\n',
  ],
  [
    "pnpm on Windows",
    "openclaw.cmd",
    "global/v11/openclaw",
    '@SETLOCAL\r\nnode  "%~dp0\\global\\v11\\openclaw\\openclaw.mjs" %*\r\n',
  ],
  [
    "a user's script",
    "openclaw",
    "mine",
    '#!/bin/sh\nexec node "$HOME/tools/mine/dist/index.js" "$@"\n# node /old/openclaw.mjs',
  ],
])("the shim of %s is read", ([, name, path, text]) => {
  const root = packageAt(`tools/${path}`);
  put(`tools/${name}`, text);
  expect(find("tools")).toEqual({ root, version: "2026.9.6", entry: join(root, "openclaw.mjs") });
});

test("the installer's prefix is found with no PATH, and with its own Node", () => {
  const root = packageAt(".openclaw/tools/node-v24.19.0/lib/node_modules/openclaw");
  const node = join(user, ".openclaw/tools/node/bin/node");
  put(".openclaw/tools/node/bin/node", "");
  put(".openclaw/bin/openclaw", `#!/usr/bin/env bash\nexec "${node}" "${root}/dist/entry.js" "$@"\n`);
  expect(find()).toMatchObject({ root, node });
});

test("bun's package is found behind a compiled launcher", () => {
  const root = packageAt(".bun/install/global/node_modules/openclaw");
  put(".bun/bin/openclaw.exe", "MZ\0\0");
  expect(find(".bun/bin")?.root).toBe(root);
});

test("a bare PATH finds what the user's PATH found, and its version once it is gone", () => {
  const root = npmInstall("odd");
  mkdirSync(join(user, "home"));
  expect(find("odd/bin")?.root).toBe(root);
  npmInstall(".npm-global", "2026.1.1");
  expect(find()?.root).toBe(root);
  rmSync(join(user, ".npm-global"), { recursive: true });
  rmSync(join(user, "odd"), { recursive: true });
  expect([find(), locatePackage(join(user, "home"), envWith())]).toMatchObject([
    undefined,
    { root, version: "2026.9.6" },
  ]);
});

test("a damaged package on the PATH is not passed over for a sound one", () => {
  const root = npmInstall("first");
  npmInstall("second");
  put("first/lib/node_modules/openclaw/package.json", "{");
  put("home/openclaw-package.json", "null");
  expect(find("first/bin", "second/bin")).toBeUndefined();
  expect(locatePackage(join(user, "home"), envWith("first/bin", "second/bin"))?.root).toBe(root);
});
