import { join } from "node:path";

/** It has a space and Chinese in its name. `npm run test:release` makes it, and removes it afterwards. */
export const FOLDER = process.env.CLAWMEND_RELEASE_FOLDER;
export const TARBALL = join(FOLDER, "clawmend.tgz");

/** Each way to install, and the root of the package that it leaves. */
export const INSTALLS = {
  "tarball, global": join(FOLDER, "tarball, global/lib/node_modules/clawmend"),
  "git, global": join(FOLDER, "git, global/lib/node_modules/clawmend"),
  "git, project": join(FOLDER, "git, project/node_modules/clawmend"),
};
export const mainOf = (root) => join(root, "dist/cli/main.js");

/** Releases of OpenClaw to upgrade from. They stay installed between runs. */
export const EARLIER = (process.env.OPENCLAW_RELEASES ?? "2026.5.12 2026.8.2").split(" ");
export const TOO_OLD = "2026.4.5";
export const prefixOf = (release) => join(import.meta.dirname, "node_modules", release);
export const entryOf = (release) => join(prefixOf(release), "lib/node_modules/openclaw/openclaw.mjs");
