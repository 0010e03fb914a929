// Keeps the declarations that the library's exports reach. tsc writes one for each of a thousand modules.
// Usage: node scripts/types.mjs [dist]
import { execFileSync } from "node:child_process";
import { globSync, realpathSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

const dist = realpathSync(process.argv[2] ?? "dist");
const tsc = join(import.meta.dirname, "../node_modules/typescript/bin/tsc");
const args = [tsc, "--ignoreConfig", "--listFilesOnly", "--module", "nodenext", join(dist, "index.d.ts")];
const listed = execFileSync(process.execPath, args, { encoding: "utf8" }).split(/\r?\n/);
const reached = new Set(listed.map((file) => resolve(file)));
for (const name of globSync("**/*.d.ts", { cwd: dist })) if (!reached.has(join(dist, name))) rmSync(join(dist, name));
