import { existsSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

/** OpenClaw's own files. */
export interface OpenClawPackage {
  root: string;
  version: string;
  /** The script behind the `openclaw` command. */
  entry: string;
}

export function findPackage(_home: string, env: NodeJS.ProcessEnv): OpenClawPackage | undefined {
  const command = (env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "openclaw"))
    .find(existsSync);
  if (!command) return undefined;
  const entry = realpathSync(command);
  const root = dirname(entry);
  return { root, entry, version: JSON.parse(readFileSync(join(root, "package.json"), "utf8")).version };
}
