import { isDeepStrictEqual } from "node:util";
import { formatPath, type Place, valueAt } from "../../openclaw/config/path.ts";
import { isObject } from "../../protocols/json.ts";
import type { Chart, Edit } from "./chart.ts";
import { type EditAction, editedData } from "./edits.ts";
import { ask, placeOf } from "./oracle.ts";

/** OpenClaw moves these into its database, which only it can do. */
const BECOMES_STATE =
  /^(plugins\.(installs|bundledDiscovery)|hooks\.internal\.installs|cron\.store|(messages\.)?tts\.prefsPath)$/;

/** Whether OpenClaw's own migration rewrites or drops what stands at `path`. */
export function isRetired({ config: { data } }: Chart, migrated: Record<string, unknown>, path: Place): boolean {
  const isListed =
    path[0] === "agents" && path[1] === "list" && path.length > 2 && !valueAt(migrated, ["agents", "list"]);
  const id = String(valueAt(data, [...path.slice(0, 3), "id"])).toLowerCase();
  const [before, after] = [
    valueAt(data, path),
    valueAt(migrated, isListed ? ["agents", "entries", id, ...path.slice(3)] : path),
  ];
  return (
    BECOMES_STATE.test(path.join(".")) || (isObject(before) ? after === undefined : !isDeepStrictEqual(before, after))
  );
}

/** What OpenClaw's migration does to this one setting, as edits in place. It would itself drop every comment. */
export async function migrationOf(chart: Chart, migrated: Record<string, unknown>, path: Place): Promise<Edit[]> {
  const { patient, config } = chart;
  const [name, value] = [formatPath(path), valueAt(config.data, path)];
  const holdsState = BECOMES_STATE.test(path.join(".")) || valueAt(value, ["prefsPath"]) !== undefined;
  if (holdsState || value === undefined || name === "agents.list") return [];
  const without = await ask(patient, "migrated", editedData(config.data, { do: "config.remove", path }));
  if (!without) return [];

  const changes = differences(without, migrated, []).map((change) => ({
    ...change,
    path: asWritten(config.data, change.path),
  }));
  const moved = changes.flatMap((change) => find(value, change.value, change.path))[0];
  const isSimpleMove = moved && changes.length === 1 && name !== formatPath(moved);
  const staysInPlace = changes.some((change) => formatPath(change.path) === name);
  const actions: EditAction[] = isSimpleMove
    ? [{ do: "config.move", path, to: moved }]
    : [
        ...changes.map((change): EditAction => ({ do: "config.set", path: change.path, value: change.value as null })),
        ...(staysInPlace ? [] : [{ do: "config.remove" as const, path }]),
      ];
  const now = isSimpleMove ? formatPath(moved) : changes.map((change) => formatPath(change.path)).join(", ");
  const summary = now
    ? { en: `Rewrite ${name} as OpenClaw now has it: ${now}`, zh: `按 OpenClaw 的新写法改写 ${name}：${now}` }
    : { en: `Comment out ${name}, which OpenClaw has retired`, zh: `注释掉已被 OpenClaw 废弃的 ${name}` };
  return [{ summary, actions }];
}

function differences(before: unknown, after: unknown, path: Place): { path: Place; value: unknown }[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (!isObject(after) || !isObject(before)) return [{ path, value: after }];
  return Object.entries(after).flatMap(([key, child]) => differences(before[key], child, [...path, key]));
}

/** Where `value` stands, if it is all that `holder` has. */
function find(value: unknown, holder: unknown, path: Place): Place[] {
  if (isDeepStrictEqual(value, holder)) return [path];
  const [only, ...others] = isObject(holder) ? Object.entries(holder) : [];
  return only && others.length === 0 ? find(value, only[1], [...path, only[0]]) : [];
}

function asWritten(data: Record<string, unknown>, path: Place): Place {
  return path[1] === "entries" && path[0] === "agents"
    ? [...placeOf(data, path.slice(0, 3).join(".")), ...path.slice(3)]
    : path;
}
