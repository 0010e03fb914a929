// Packs `clawmend uninstall` into one file that needs no package and runs on Node 20, for setup to leave in the home.
// Usage: node scripts/way-back.mjs [dist]
import { globSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "rolldown";

const dist = resolve(process.argv[2] ?? "dist");
const STAND_INS = {
  // Node 20 has none.
  "\0sqlite": 'export const { DatabaseSync } = process.getBuiltinModule?.("node:sqlite") ?? {};',
  // All that is loaded late is the healer, for a snapshot of the config that uninstall does without.
  "\0late": "export {};",
};

const leaveOut = {
  name: "leave-out",
  resolveId: (source, _, { kind }) =>
    source === "node:sqlite" ? "\0sqlite" : kind === "dynamic-import" ? "\0late" : null,
  load: (id) => STAND_INS[id] ?? null,
};

function licences({ moduleIds }) {
  const folders = new Set(moduleIds.flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []));
  const texts = [...folders].flatMap((cwd) =>
    globSync("{LICENSE,license}*", { cwd }).map((name) => readFileSync(join(cwd, name), "utf8")),
  );
  return `/*!\n${texts.join("\n")}*/`;
}

await build({
  input: join(dist, "cli/uninstall-script.js"),
  platform: "node",
  plugins: [leaveOut],
  transform: { target: "node20" },
  treeshake: { moduleSideEffects: false },
  output: {
    file: join(dist, "way-back/uninstall.js"),
    codeSplitting: false,
    minify: true,
    postBanner: "// Takes clawmend out of OpenClaw's config, with no package and no network: node uninstall.mjs",
    postFooter: licences,
  },
});
