import { readFileSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

const LARGEST_BINARY_BYTES = 32 * 1024 * 1024;
const versionByPath = new Map<string, number | undefined>();

/** The version of the curl on this PATH, as 763 for 7.63. Read from the binary, since the plugin starts no process. */
export function curlVersion(searchPath = ""): number | undefined {
  if (!versionByPath.has(searchPath)) versionByPath.set(searchPath, readVersion(searchPath));
  return versionByPath.get(searchPath);
}

function readVersion(searchPath: string): number | undefined {
  for (const folder of searchPath.split(delimiter).filter(isAbsolute)) {
    try {
      const file = join(folder, "curl");
      const stats = statSync(file);
      if (!stats.isFile() || stats.size > LARGEST_BINARY_BYTES) return undefined;
      const [, major, minor] = /curl (\d{1,2})\.(\d{1,2})\.\d\S{0,12} \(/.exec(readFileSync(file, "latin1")) ?? [];
      return major ? Number(major) * 100 + Number(minor) : undefined;
    } catch {
      // It is not in this folder.
    }
  }
  return undefined;
}
