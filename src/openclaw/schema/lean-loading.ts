// OpenClaw's validator imports 1,400 modules and calls into a third of them. This loads the same code with less of the
// rest. It changes no file, and what it does not recognise is loaded in the usual way.
import type { LoadHookSync, ResolveHookSync } from "node:module";

const { readFileSync } = process.getBuiltinModule("node:fs");
const { createRequire, registerHooks } = process.getBuiltinModule("node:module");
const { fileURLToPath } = process.getBuiltinModule("node:url");

/** Libraries that do nothing until they are called, and so are loaded then. */
const DEFERRED = /^(?:@openclaw\/fs-safe\/[\w-]+|acorn|chalk|hosted-git-info|import-meta-resolve|typebox\/schema)$/;
const IMPORT = /^import (?:\{ ([^{}]+) \}|(\w+)) from "([^".][^"]*)";$/gm;
/** Nothing can stand in for a number or a string. */
const CONSTANT = /(?:^|, )[A-Z][A-Z\d_]+(?:[ ,]|$)/;

/** For the files whose names begin so. */
const REWRITES: [chunk: string, from: RegExp, to: string][] = [
  // The bundler has left an import that binds no name. The workers' protocol brings 300 modules with it.
  ["node-runner-inventory-", /^import "\.\/worker-admission-[\w-]{8}\.mjs";$/gm, ""],
  // Unicode's tables take 20 ms to build, and only measure text for a terminal.
  [
    "ansi-",
    /(?<=^const \w+ = )(?:new Intl\.Segmenter\(.*\)|\/.*\\p\{RGI_Emoji\}.*\/v)(?=;$)/gm,
    "clawmendLater(() => $&)",
  ],
];

/** They make the labels and help texts of OpenClaw's settings page, in two thirds of the time that a schema takes. */
const HINT_MAKERS = [
  "applyFieldDocumentation",
  "applyMetadataHints",
  "applyResolvedConfigTierHints",
  "buildBaseHints",
  "mapSensitivePaths",
  "resolveMergedUiHints",
];

const require = createRequire(import.meta.url);
const resolved = new Map<string, ReturnType<ResolveHookSync>>();

/** Node would look at the disk, or at OpenClaw's long package.json, for each of thousands of imports. */
const resolve: ResolveHookSync = (specifier, context, next) => {
  const { parentURL = "", conditions } = context;
  if (/^\.\.?\/.*\.mjs$/.test(specifier))
    return { url: new URL(specifier, parentURL).href, format: "module", shortCircuit: true };
  const key = [parentURL.slice(0, parentURL.lastIndexOf("/")), specifier, ...conditions].join("\n");
  const found = resolved.get(key) ?? { ...next(specifier, context), shortCircuit: true };
  resolved.set(key, found);
  return found;
};

/** Returns what imports a file of OpenClaw's `dist`, given as the URL of its real path with a closing slash. */
export function leanImporter(dist: string): (file: string) => Promise<object> {
  const load: LoadHookSync = (url, context, next) => {
    if (!url.startsWith("file:") || !url.endsWith(".mjs")) return next(url, context);
    const source = readFileSync(fileURLToPath(url), "utf8");
    const lean = url.startsWith(dist) ? leaner(url.slice(dist.length), source) : source;
    return { format: "module", source: lean, shortCircuit: true };
  };

  function importNow(url: string, name: string): object {
    const hooks = registerHooks({ resolve, load });
    try {
      const exported = require(definerOf(fileURLToPath(url), name));
      const found = name === "default" ? (exported.default ?? exported) : exported[name];
      return Object(found) === found ? found : process.exit(1);
    } catch {
      // OpenClaw might catch an error and blame a plugin for it. With no answer, its own command is asked instead.
      return process.exit(1);
    } finally {
      hooks.deregister();
    }
  }
  Object.assign(globalThis, { clawmendImport: importNow, clawmendLater: standIn });

  return async (file) => {
    // Only for now: a plugin's code is found in the usual way.
    const hooks = registerHooks({ resolve, load });
    return await import(new URL(file, dist).href).finally(() => hooks.deregister());
  };
}

function leaner(file: string, source: string): string {
  const lean = REWRITES.filter(([chunk]) => file.startsWith(chunk))
    .reduce((text, [, from, to]) => text.replace(from, to), source)
    .replace(IMPORT, (line, names: string | undefined, whole: string | undefined, specifier: string) => {
      if (!DEFERRED.test(specifier) || CONSTANT.test(names ?? "")) return line;
      const bindings = (names ?? `default as ${whole}`).split(", ").map((binding) => {
        const [name, local = name] = binding.split(" as ");
        return `${local} = clawmendLater(() => clawmendImport(import.meta.resolve("${specifier}"), "${name}"))`;
      });
      return `const ${bindings.join(", ")};`;
    });
  if (!file.startsWith("schema-") || !HINT_MAKERS.every((name) => lean.includes(`\nfunction ${name}(`))) return lean;
  return `${lean}\n${HINT_MAKERS.join(" = ")} = () => ({});`;
}

/** A file that only passes a name on would load all its others too. */
function definerOf(file: string, name: string): string {
  for (const [, names = "", from = ""] of readFileSync(file, "utf8").matchAll(/^export \{(.+)\} from "(\..+)";$/gm)) {
    if (names.split(",").some((one) => one.trim() === name)) return createRequire(file).resolve(from);
  }
  return file;
}

/** For a function, a class or an object that is made when it is first used. */
export function standIn<Real extends object>(make: () => Real): Real {
  let made: Real | undefined;
  function real(): Real & (new () => object) & (() => unknown) {
    made ??= make();
    return made as never;
  }
  // Once bound, it has no `prototype` of its own that the proxy would have to report.
  return new Proxy(class {}.bind(null) as Real, {
    apply: (_, self, args) => Reflect.apply(real(), self, args),
    construct: (_, args, target) => Reflect.construct(real(), args, target),
    get(_, key) {
      const value = Reflect.get(real(), key);
      // A built-in's methods work on nothing but the real thing.
      return typeof value === "function" && key !== Symbol.hasInstance ? value.bind(real()) : value;
    },
    has: (_, key) => key in real(),
    set: (_, key, value) => Reflect.set(real(), key, value),
  });
}
