import { execFile } from "node:child_process";
import { readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { temporaryHome } from "../../../test/support/cli.ts";
import { OPENCLAW } from "../../../test/support/config-patient.ts";
import { standIn } from "./lean-loading.ts";

test("a stand-in makes its class, function or object once, when that is first used", () => {
  let made = 0;
  const Later = standIn(() => ++made && class Real extends Error {});
  expect(made).toBe(0);
  class Child extends Later {}
  expect([new Later("a").message, new Child() instanceof Later, new Error() instanceof Later, made]).toEqual([
    "a",
    true,
    false,
    1,
  ]);
  expect([standIn(() => Math.max)(1, 2), standIn(() => /^a/).test("ab")]).toEqual([2, true]);
});

const ASK = `
  import { hash } from "node:crypto";
  const [dist, lean, ...files] = process.argv.slice(1);
  const load = lean ? (await import(lean)).leanImporter(dist) : (file) => import(dist + file);
  const found = {};
  for (const file of files) for (const one of Object.values(await load(file))) found[one?.name] = one;
  const { env } = process;
  const configs = [
    { gateway: { prot: 1 } },
    { channels: { telegram: { allowFrom: "1" }, nope: {} } },
    { plugins: { load: { paths: ["/gone"] } } },
    { plugins: { entries: { "memory-core": { config: { odd: 1 } } } } },
  ];
  const verdicts = configs.map((config) => found.validateConfigObjectWithPlugins(config, { env }));
  const registry = found.resolveConfigWidePluginManifestRegistry({ config: {}, env });
  const { schema, uiHints } = found.buildRuntimeConfigSchemaFromRegistry(registry, {});
  const shapes = JSON.stringify(schema, (key, value) => (/^(title|description)$/.test(key) && value.trim ? undefined : value));
  console.log(JSON.stringify({ verdicts, schema: hash("sha256", shapes), hasHints: Object.keys(uiHints).length > 0 }));`;

test.skipIf(!OPENCLAW)(
  "the real OpenClaw gives the same verdicts and schema as when it is loaded whole",
  async () => {
    const dist = realpathSync(join(OPENCLAW.root, "dist"));
    const files = readdirSync(dist).filter((name) =>
      /^(io\.snapshot-preparation|io\.plugin-metadata|runtime-schema)-[\w-]{8}\.mjs$/.test(name),
    );
    const env = { HOME: temporaryHome() };
    async function ask(lean) {
      const args = ["--input-type=module", "-e", ASK, `${pathToFileURL(dist)}/`, lean, ...files];
      return JSON.parse((await promisify(execFile)(process.execPath, args, { env })).stdout);
    }
    const [whole, lean] = await Promise.all(["", new URL("lean-loading.ts", import.meta.url).href].map(ask));
    expect(whole).toMatchObject({ verdicts: [false, false, true, false].map((ok) => ({ ok })), hasHints: true });
    expect(lean).toEqual({ ...whole, hasHints: false });
  },
  120_000,
);
