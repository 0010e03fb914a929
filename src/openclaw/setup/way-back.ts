import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const STAND_IN = "stand-in.mjs";
export const UNINSTALL_SCRIPT = "uninstall.mjs";

/** What must outlast the package: the name of each copy in the home, and the built file that it is made from. */
const COPIES = {
  [STAND_IN]: "dist/openclaw/setup/stand-in.js",
  [UNINSTALL_SCRIPT]: "dist/way-back/uninstall.js",
};

export function wayBackFiles(home: string, packageRoot: string): [path: string, text: string][] {
  return Object.entries(COPIES).flatMap(([name, built]) => {
    const source = join(packageRoot, built);
    return existsSync(source) ? [[join(home, name), readFileSync(source, "utf8")]] : [];
  });
}
