// Packs the commands and the library into a few files, since Node spends longer on finding and linking their 700 modules
// than they spend on their work. `serve`, `watch` and the plugin get one file each, so that one that is running never
// loads a part of itself from a later version. It runs on tsc's output, which works without it, only more slowly.
// Usage: node scripts/bundle.mjs [dist]
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { build } from "rolldown";
import { transformSync, Visitor } from "rolldown/utils";

const RESIDENTS = ["cli/serve.js", "cli/watch.js"];
const LIBRARY = ["index.js", "library-contracts.js"];
/** Few runs need these, and a resident would hold their text all the same. */
const SELDOM = ["execa", "pg", "prom-client"];
const UNUSED_OF_UNDICI = /^\.\/lib\/(web|mock|cache|interceptor)\/|^\.\.\/web\/(fetch\/(body|formdata)|webidl)/;
/** The program knows this error by its class, whichever command throws it. */
const SHARED = "config/usage-error.js";
const BUILT_IN = "\0built-in:";
const REQUIRED = "\0required:";
const NOTHING = "\0nothing";
const UNUSED_PART = "\0unused-part";
const ROOT = join(import.meta.dirname, "..");

const dist = resolve(process.argv[2] ?? "dist");
const folder = join(dist, "bundle");
const nameOf = (file) => relative(dist, file).replaceAll(sep, "/");
const isOurs = (file) => file.startsWith(dist + sep);
const packed = new Set();

const leaveOut = {
  name: "leave-out",
  resolveId(source, importer) {
    if (!importer || !isOurs(importer) || !source.startsWith(".")) return null;
    const name = nameOf(resolve(importer, "..", source));
    if (RESIDENTS.includes(name)) return { id: `./${name.replace("cli/", "")}`, external: true };
    return name === SHARED ? { id: `../${name}`, external: true } : null;
  },
};

/** An import would move to the top of a bundle, and be loaded even if the module that asks for it never is. */
const requireSeldom = {
  name: "require-seldom",
  resolveId(source, _, { kind }) {
    if (!SELDOM.includes(source)) return null;
    return kind === "import-statement" ? REQUIRED + source : { id: source, external: true };
  },
  load: (id) =>
    id.startsWith(REQUIRED) ? `module.exports = require(${JSON.stringify(id.slice(REQUIRED.length))});` : null,
};

/** undici's index loads all that it has. We use its agents and `request`, with bodies of text or bytes. */
const leanUndici = {
  name: "lean-undici",
  resolveId: (source, importer) =>
    importer?.includes(join("node_modules", "undici")) && UNUSED_OF_UNDICI.test(source) ? UNUSED_PART : null,
  // The index makes one of these.
  load: (id) => (id === UNUSED_PART ? "exports.CacheStorage = class {};" : null),
};

/** V8 keeps a file's text, at two bytes a character if one needs them. The bundler escapes all but these. */
const untagWideText = {
  name: "untag-wide-text",
  transform(code, file) {
    if (!isOurs(file) || !/\P{ASCII}/u.test(code)) return null;
    const edits = [];
    new Visitor({
      TaggedTemplateExpression({ quasi: { quasis } }) {
        const [cooked, raw] = ["cooked", "raw"].map((form) => JSON.stringify(quasis.map(({ value }) => value[form])));
        if (!/\P{ASCII}/u.test(raw)) return;
        for (const [at, { start, end, tail }] of quasis.entries()) {
          const before = at === 0 ? `(Object.assign(${cooked}, { raw: ${raw} })` : ")";
          edits.push({ start, end, text: before + (tail ? ")" : ", (") });
        }
      },
    }).visit(this.parse(code, { lang: "ts" }));
    return edits
      .sort((a, b) => b.start - a.start)
      .reduce((edited, { start, end, text }) => edited.slice(0, start) + text + edited.slice(end), code);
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

async function pack(entry, options, output) {
  const { output: chunks } = await build({
    input: join(dist, entry),
    cwd: ROOT,
    platform: "node",
    checks: { ineffectiveDynamicImport: false },
    makeAbsoluteExternalsRelative: false,
    ...options,
    output: { comments: false, keepNames: true, ...output },
  });
  for (const { modules = {} } of chunks) {
    for (const file of Object.keys(modules)) packed.add(/^.*node_modules[\\/](?:@.+?[\\/])?[^\\/]+/.exec(file)?.[0]);
  }
}

function noticeOf(cwd) {
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  const { name, version, license, author = "" } = JSON.parse(read("package.json"));
  return [
    `${name} ${version} (${license}) ${author.name ?? author}`,
    ...globSync("{LICENSE,license}*", { cwd }).map(read),
  ];
}

const forCommands = {
  plugins: [lazyBuiltIns, leanUndici, requireSeldom, leaveOut, untagWideText, keepPlace],
  // As when Node packs undici, this leaves out its experimental parser.
  transform: { define: { esbuildDetection: '"bundled"' } },
};
// Lines and the names of functions stay, for stack traces.
const compact = { charset: "ascii", minify: { compress: false, mangle: true, codegen: { removeWhitespace: false } } };
await pack("cli/program.js", forCommands, { ...compact, dir: folder, cleanDir: true });
for (const entry of [...RESIDENTS, ...LIBRARY]) {
  await pack(entry, forCommands, { ...compact, file: join(folder, entry.replace("cli/", "")), codeSplitting: false });
}
// OpenClaw copies every file of a plugin at each start, and the whole of each package that it imports.
await pack(
  "plugin/index.js",
  {
    external: /^openclaw\//,
    plugins: [withoutPgExtras],
    treeshake: { moduleSideEffects: (id) => !/write-file-atomic|signal-exit/.test(id) && undefined },
  },
  { file: join(folder, "plugin/index.js"), codeSplitting: false },
);
writeFileSync(join(folder, "LICENSES.txt"), [...packed].filter(Boolean).sort().flatMap(noticeOf).join("\n\n"));
writeFileSync(join(dist, "cli/program.js"), 'export * from "../bundle/program.js";\n');
for (const entry of LIBRARY) writeFileSync(join(dist, entry), `export * from "./bundle/${entry}";\n`);
writeFileSync(join(dist, "plugin/index.js"), 'export { default } from "../bundle/plugin/index.js";\n');
