// A child process that answers questions with OpenClaw's own code. Its command would spend a second more on starting,
// for each question, and can only judge a file on the disk.
import { readdirSync, realpathSync, rmSync } from "node:fs";
import { enableCompileCache, flushCompileCache } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { leanImporter } from "./lean-loading.ts";
import type { Answers, Question } from "./questions.ts";

// biome-ignore lint/suspicious/noExplicitAny: OpenClaw publishes no types for these.
type Private = any;

const [root, mirror] = process.argv.slice(2) as [string, string];
const dist = realpathSync(join(root, "dist"));
const files = readdirSync(dist);
const { env } = process;

// A parent that was killed could not remove the mirror, which holds a copy of the state database.
process.on("disconnect", () => {
  rmSync(mirror, { recursive: true, force: true });
  process.exit();
});

const load = leanImporter(`${pathToFileURL(dist).href}/`);

/** The bundler hashes file names and shortens exports, but leaves each function its name. */
async function find(chunk: string, name: string): Promise<Private> {
  const pattern = new RegExp(`^${chunk}-[\\w-]{8}\\.m?js$`);
  for (const file of [...files.filter((each) => pattern.test(each)), "config/config.js"]) {
    const exported = Object.values(await load(file));
    const found = exported.find((each) => typeof each === "function" && each.name === name);
    if (found) return found;
  }
  throw new Error(`${name} was not found`);
}

enableCompileCache();
const validate = await find("io.snapshot-preparation", "validateConfigObjectWithPlugins");

async function registryOf(config: object): Promise<Private> {
  return (await find("io.plugin-metadata", "resolveConfigWidePluginManifestRegistry"))({ config, env });
}

const ANSWER: { [Name in keyof Answers]: (config: object) => Promise<Answers[Name]> } = {
  async issues(config) {
    const { issues = [], warnings = [] } = validate(config, { env });
    return [
      ...issues.map(({ path, message, allowedValues }: Private) => ({ path, message, allowedValues })),
      ...warnings.map(({ path, message }: Private) => ({ path, message, isWarning: true })),
    ];
  },

  async schema(config) {
    const build = await find("runtime-schema", "buildRuntimeConfigSchemaFromRegistry");
    return JSON.parse(JSON.stringify(build(await registryOf(config), config).schema, withoutProse));
  },

  async providers(config) {
    const installable = await find("official-external-plugin-catalog", "listOfficialExternalPluginCatalogEntries");
    const providers: Answers["providers"] = {};
    for (const { openclaw } of installable()) {
      for (const { id, aliases = [] } of openclaw?.providers ?? [])
        for (const name of [id, ...aliases]) providers[name] = [];
    }
    for (const plugin of (await registryOf(config)).plugins) {
      const { providers: catalog = {}, aliases = {} } = plugin.modelCatalog ?? {};
      const others = [plugin.providers, plugin.cliBackends, Object.keys({ ...aliases, ...plugin.providerAuthAliases })];
      for (const id of [plugin.id, ...others.flatMap((ids) => ids ?? [])]) providers[id] ??= [];
      for (const id of Object.keys(catalog)) providers[id] = (catalog[id].models ?? []).map((row: Private) => row.id);
    }
    return providers;
  },

  async migrated(config) {
    const migrate = await find("io.snapshot", "applyLegacyDoctorMigrations");
    return migrate(config, { context: { authoredRaw: config, resolvedRaw: config } }).next ?? config;
  },
};

/** Help texts are three quarters of the schema. */
function withoutProse(key: string, value: unknown): unknown {
  return (key === "title" || key === "description") && typeof value === "string" ? undefined : value;
}

process.on("message", async ({ id, name, config }: Question) => {
  // No answer says "I cannot tell". The error stays here, since it may quote the config.
  const json = JSON.stringify(await ANSWER[name](config).catch(() => undefined));
  // Once it has answered it may be ended with SIGKILL, at which Node writes no cache.
  flushCompileCache();
  process.send?.({ id, json });
});
