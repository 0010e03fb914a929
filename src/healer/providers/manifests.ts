import { globSync, readFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import { expandHome } from "../../openclaw/install.ts";
import { asArray, asObject, asString, type JsonObject } from "../../protocols/json.ts";
import type { Patient } from "../patient.ts";
import type { Scene } from "./scene.ts";

/** What a provider's own plugin declares. */
export interface Declared {
  baseUrl?: string;
  api?: string;
  /** Those that may hold its key, in OpenClaw's order. */
  variables: string[];
  /** The name under which its logins are stored. */
  loginName: string;
  /** Its plugin can sign in with something other than a key in a variable. */
  hasOwnLogin: boolean;
}

const INSTALLED = ["extensions/*", "npm/node_modules/{*,@*/*}", "npm/*/*/node_modules/{*,@*/*}"];
const read = new WeakMap<Patient, JsonObject[]>();

export function declaredFor(name: string, scene: Scene): Declared | undefined {
  for (const manifest of manifestsOf(scene)) {
    const loginName = asString(asObject(manifest.providerAuthAliases)[name]) || name;
    if (!asArray(manifest.providers).includes(loginName)) continue;
    const { baseUrl, api } = asObject(asObject(asObject(manifest.modelCatalog).providers)[name]);
    const setups = asArray(asObject(manifest.setup).providers).map(asObject);
    const setup = setups.find(({ id }) => id === loginName);
    return {
      baseUrl: asString(baseUrl) || undefined,
      api: asString(api) || undefined,
      variables: asArray(setup?.envVars).map(asString),
      loginName,
      hasOwnLogin: setup?.authEvidence !== undefined || asArray(manifest.syntheticAuthRefs).includes(name),
    };
  }
  return undefined;
}

export function manifestsOf({
  patient,
  install,
  settings,
}: Pick<Scene, "patient" | "install" | "settings">): JsonObject[] {
  const { openclaw } = patient;
  const under = (cwd: string, folders: string[]): JsonObject[] =>
    globSync(
      folders.map((folder) => `${folder}/openclaw.plugin.json`),
      { cwd },
    ).map((file) => asObject(attempt(() => JSON.parse(readFileSync(join(cwd, file), "utf8")))));
  const loaded = (settings.plugins?.load?.paths ?? []).flatMap((path) => expandHome(path, install.userHome) ?? []);
  const manifests = read.get(patient) ?? [
    ...(openclaw ? under(openclaw.root, ["dist/extensions/*"]) : []),
    ...under(install.stateDir, INSTALLED),
    // A path names a plugin's folder, a folder of plugins, or a plugin's script.
    ...loaded.flatMap((path) => under(extname(path) ? dirname(path) : path, [".", "*"])),
  ];
  read.set(patient, manifests);
  return manifests;
}
