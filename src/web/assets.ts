import { readFile } from "node:fs/promises";
import { join } from "node:path";

/** The same from `src/web` and from `dist/web`. */
const FOLDER = join(import.meta.dirname, "../../dist/web/page");

/** All that is served without a token. No path is ever taken from a request. */
export const ASSETS = [
  { path: "", file: "index.html", type: "text/html; charset=utf-8" },
  { path: "page.js", file: "page.js", type: "text/javascript; charset=utf-8" },
  { path: "page.css", file: "page.css", type: "text/css; charset=utf-8" },
];

export function readAsset(file: string): Promise<string> {
  return readFile(join(FOLDER, file), "utf8");
}
