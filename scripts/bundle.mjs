// Packs the commands that someone waits for into a few files, since Node spends longer on finding and linking their
// 700 modules than they spend on their work. It packs the plugin into one, since OpenClaw copies every file of it at
// each start. It runs on tsc's output, which works without it, only more slowly.
// Usage: node scripts/bundle.mjs [dist]
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { build } from "rolldown";
import { transformSync } from "rolldown/utils";

/** The others, the relay and the watchdog among them, run from their own files. */
const COMMANDS = ["before-start", "cases-match", "check", "heal", "run", "warm-up"].map((name) => `./${name}.js`);
/** Those of many files, with no dependencies of their own. */
const PACKAGES = ["@croct/json5-parser", "commander", "diff", "json5", "kysely", "yaml", "zod"];
/** OpenClaw copies the whole of any other package that the plugin imports. */
const PLUGIN_PACKAGES = ["ignore", "kysely", "lru-cache", "ms", "pg", "re2js", "unbash", "yaml", "zod"];
const DECLARES_COMMANDS = /^cli\/(program|[\w-]+-commands?)\.js$/;
/** The program knows this error by its class, whichever command throws it. */
const SHARED = "config/usage-error.js";
const BUILT_IN = "\0built-in:";
const NOTHING = "\0nothing";
const MODULES = join(import.meta.dirname, "../node_modules");

const dist = resolve(process.argv[2] ?? "dist");
const folder = join(dist, "bundle");
const nameOf = (file) => relative(dist, file).replaceAll(sep, "/");
const isOurs = (file) => file.startsWith(dist + sep);
const isPluginPackage = (source) => PLUGIN_PACKAGES.includes(source.split("/")[0]);

const leaveOut = {
  name: "leave-out",
  resolveId(source, importer, { kind }) {
    if (!importer || !isOurs(importer)) return null;
    if (!source.startsWith(".")) return PACKAGES.includes(source) ? null : { id: source, external: true };
    const name = nameOf(resolve(importer, "..", source));
    const isOtherCommand =
      kind === "dynamic-import" && DECLARES_COMMANDS.test(nameOf(importer)) && !COMMANDS.includes(source);
    return isOtherCommand || name === SHARED ? { id: `../${name}`, external: true } : null;
  },
};

/** To import a built-in module is to run its getters, and those of node:http load all of undici. */
const lazyBuiltIns = {
  name: "lazy-built-ins",
  // The bundler's own helpers import node:module.
  resolveId: (source, _, { kind }) =>
    /^node:(?!module$)/.test(source) && kind === "import-statement" ? BUILT_IN + source : null,
  load: (id) =>
    id.startsWith(BUILT_IN)
      ? `module.exports = process.getBuiltinModule(${JSON.stringify(id.slice(BUILT_IN.length))});`
      : null,
};

/** A module finds workers, child scripts and the package's root from where its own file is. */
const keepPlace = {
  name: "keep-place",
  transform(code, file) {
    if (!isOurs(file) || !code.includes("import.meta")) return null;
    return `
      import { dirname as __dirnameOf } from "node:path";
      import { fileURLToPath as __pathOf } from "node:url";
      const __url = new URL(${JSON.stringify(`../${nameOf(file)}`)}, import.meta.url).href;
      const __meta = { url: __url, filename: __pathOf(__url), dirname: __dirnameOf(__pathOf(__url)) };
      ${transformSync(file, code, { define: { "import.meta": "__meta" } }).code}`;
  },
};

/** pg can use libpq or run on Cloudflare if asked, and OpenClaw would look for a package that the plugin names. */
const withoutPgExtras = {
  name: "without-pg-extras",
  resolveId: (source) => (/^pg-(native|cloudflare)$/.test(source) ? NOTHING : null),
  load: (id) => (id === NOTHING ? "module.exports = {};" : null),
};

function withDependencies(name) {
  const { dependencies = {} } = JSON.parse(readFileSync(join(MODULES, name, "package.json"), "utf8"));
  return [name, ...Object.keys(dependencies).flatMap(withDependencies)];
}

function noticeOf(name) {
  const cwd = join(MODULES, name);
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  const { version, license, author = "" } = JSON.parse(read("package.json"));
  return [
    `${name} ${version} (${license}) ${author.name ?? author}`,
    ...globSync("{LICENSE,license}*", { cwd }).map(read),
  ];
}

await build({
  input: join(dist, "cli/program.js"),
  platform: "node",
  checks: { ineffectiveDynamicImport: false },
  makeAbsoluteExternalsRelative: false,
  plugins: [lazyBuiltIns, leaveOut, keepPlace],
  output: { dir: folder, cleanDir: true, comments: false, keepNames: true },
});
// In one file, so that a running gateway never loads a part of the plugin from a later version.
await build({
  input: join(dist, "plugin/index.js"),
  platform: "node",
  external: (source, importer, isResolved) =>
    !isResolved && !!importer && isOurs(importer) && !source.startsWith(".") && !isPluginPackage(source),
  plugins: [withoutPgExtras],
  // A package that only unused code imports would be copied all the same.
  treeshake: { moduleSideEffects: "no-external" },
  output: { file: join(folder, "plugin/index.js"), codeSplitting: false, comments: false, keepNames: true },
});
const packed = [...new Set([...PACKAGES, ...PLUGIN_PACKAGES].flatMap(withDependencies))];
writeFileSync(join(folder, "LICENSES.txt"), packed.flatMap(noticeOf).join("\n\n"));
writeFileSync(join(dist, "cli/program.js"), 'export * from "../bundle/program.js";\n');
writeFileSync(join(dist, "plugin/index.js"), 'export { default } from "../bundle/plugin/index.js";\n');
