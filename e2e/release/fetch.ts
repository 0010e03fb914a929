// The part of the release checks that needs the registry: it installs, as a stranger would, what they then run offline.
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { EARLIER, entryOf, FOLDER, prefixOf, TARBALL, TOO_OLD } from "./places.ts";

const ROOT = join(import.meta.dirname, "../..");
const INSTALL = ["install", "--no-audit", "--no-fund", "--prefer-offline"];
const run = execa({ cwd: FOLDER, stderr: "inherit", verbose: "short" });
const install = (...args) => run("npm", [...INSTALL, ...args]);

/** What is committed, and nothing else of the checkout. */
const GIT_URL = `git+file://${ROOT}`;

async function fromTarball() {
  const { stdout } = await run("npm", ["pack", "--json", ROOT]);
  renameSync(join(FOLDER, JSON.parse(stdout)[0].filename), TARBALL);
  await install("--global", "--prefix", join(FOLDER, "tarball, global"), TARBALL);
}

async function intoProject() {
  const cwd = join(FOLDER, "git, project");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  await run({ cwd })("npm", [...INSTALL, GIT_URL]);
}

await Promise.all([
  fromTarball(),
  install("--global", "--prefix", join(FOLDER, "git, global"), GIT_URL),
  intoProject(),
  ...[TOO_OLD, ...EARLIER]
    .filter((release) => !existsSync(entryOf(release)))
    .map((release) => install("--global", "--prefix", prefixOf(release), `openclaw@${release}`)),
]);
