// Builds the web page: one document, one script and one style sheet, with nothing inline and nothing from elsewhere.
// Usage: node scripts/page.mjs [dist]
import { copyFileSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "rolldown";

const PACKED = ["preact", "eventsource-parser"];

const root = join(import.meta.dirname, "..");
const source = join(root, "src/web/page");
const folder = resolve(process.argv[2] ?? join(root, "dist"), "web/page");
const read = (...path) => readFileSync(join(...path), "utf8");
const licences = PACKED.map((name) => `${name}\n\n${read(root, "node_modules", name, "LICENSE")}`);

await build({
  input: join(source, "main.tsx"),
  platform: "browser",
  tsconfig: join(source, "tsconfig.json"),
  transform: { target: "es2022" },
  output: { file: join(folder, "page.js"), minify: true, postFooter: `/*!\n${licences.join("\n")}*/` },
});
const sheets = globSync("styles/*.css", { cwd: source }).sort();
writeFileSync(join(folder, "page.css"), sheets.map((sheet) => read(source, sheet)).join("\n"));
copyFileSync(join(source, "index.html"), join(folder, "index.html"));
