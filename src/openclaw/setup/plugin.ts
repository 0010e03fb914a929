import { globSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Setting } from "../config/edit.ts";
import type { Path } from "../config/path.ts";
import type { Settings } from "../settings.ts";

export const PLUGIN_ID = "clawmend";
const PLUGIN_ENTRY: Path = ["plugins", "entries", PLUGIN_ID];
export const PACKAGE_ROOT: string = resolve(import.meta.dirname, "../../..");

export function pluginFolder(packageRoot: string): string {
  return join(packageRoot, "plugin");
}

/** pnpm and Bun install by hard link, and OpenClaw refuses a linked plugin file. Writing it afresh ends the link. */
export function hardLinkedPluginFiles(packageRoot: string): [path: string, text: string][] {
  return globSync("**/*.*", { cwd: pluginFolder(packageRoot) })
    .map((name) => join(pluginFolder(packageRoot), name))
    .filter((file) => statSync(file).nlink > 1)
    .map((file) => [file, readFileSync(file, "utf8")]);
}

/** Switching plugins on would start others too, so the user's choice stands. */
export function whyPluginIsBarred({ plugins }: Settings): string | undefined {
  if (plugins?.enabled === false) return "plugins.enabled is false";
  if (plugins?.deny?.includes(PLUGIN_ID)) return `plugins.deny lists ${PLUGIN_ID}`;
  return undefined;
}

export function pluginSettings(settings: Settings, home: string, packageRoot: string): Setting[] {
  if (whyPluginIsBarred(settings)) return [];
  return [
    { path: PLUGIN_ENTRY, value: { enabled: true, hooks: { allowConversationAccess: true }, config: { home } } },
    ...pluginPathSettings(settings, PLUGIN_ID, pluginFolder(packageRoot)),
  ];
}

/** Has OpenClaw load the plugin in `folder`. */
export function pluginPathSettings({ plugins }: Settings, id: string, folder: string): Setting[] {
  const path = { path: ["plugins", "load", "paths", { is: folder }], value: folder };
  // An empty list allows every plugin, and a list of ours alone would bar the rest.
  return plugins?.allow?.length ? [path, { path: ["plugins", "allow", { is: id }], value: id }] : [path];
}
