import { existsSync, globSync } from "node:fs";
import { join } from "node:path";
import { queryFile, queryState } from "./databases.ts";
import { expandHome, type Install } from "./install.ts";
import { agentsOf, type Settings } from "./settings.ts";

/** The stored logins, and how each has fared. */
const CELLS = { profiles: "store", usageStats: "state" };

/**
 * Selects `columns` from each `entry` of the shared store and of every agent's; `updated_at` is its store's.
 * The layout is OpenClaw's private matter, so a store may be unreadable, or of an older kind: `isWhole` says so.
 */
export function queryAuthStores<Row>(
  install: Install,
  settings: Settings,
  section: keyof typeof CELLS,
  columns: string,
): { rows: Row[]; isWhole: boolean } {
  const cell = CELLS[section];
  const from = (source: string): string => `select ${columns} from (${source}), json_each(cell, '$.${section}') entry`;
  const shared = `select value_json cell, updated_at_ms updated_at from config_machine_state where state_key = 'authProfiles.${cell}'`;
  const own = `select ${cell}_json cell, updated_at from auth_profile_${cell}`;
  const folders = agentFolders(install, settings);
  const answers = [
    queryState<Row>(install, from(shared)),
    ...folders.map((folder) => queryFile<Row>(join(folder, "openclaw-agent.sqlite"), from(own))),
  ];
  const hasOlderKind = folders.some((folder) => existsSync(join(folder, "auth-profiles.json")));
  return { rows: answers.flatMap((rows) => rows ?? []), isWhole: !hasOlderKind && !answers.includes(undefined) };
}

function agentFolders({ stateDir, userHome }: Install, settings: Settings): string[] {
  const usual = globSync("agents/*/agent", { cwd: stateDir }).map((folder) => join(stateDir, folder));
  return [
    ...new Set([...usual, ...agentsOf(settings).flatMap(({ agentDir }) => expandHome(agentDir, userHome) ?? [])]),
  ];
}
