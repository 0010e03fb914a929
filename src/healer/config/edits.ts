import { isDeepStrictEqual } from "node:util";
import { type ConfigDocument, loadDocument, locate } from "../../openclaw/config/document.ts";
import { applySettings } from "../../openclaw/config/edit.ts";
import { formatPath, isWithin, type Path, type Place, valueAt, walk } from "../../openclaw/config/path.ts";
import { commentOutAt, cutAt, pasteAt, renameAt } from "../../openclaw/config/rearrange.ts";
import { sourceAt } from "../../openclaw/config/splice.ts";
import { asObject } from "../../protocols/json.ts";
import { Refusal } from "../../system/refusal.ts";
import type { Action, ActionOf } from "../actions/action.ts";

export type EditAction = ActionOf<"config.set" | "config.remove" | "config.move">;

/** An `$include` would bring in a file of the proposer's choice. */
const FORBIDDEN_KEYS: unknown[] = ["$include", "__proto__", "constructor", "prototype"];

export function isEdit(action: Action): action is EditAction {
  return action.do === "config.set" || action.do === "config.remove" || action.do === "config.move";
}

/** Writes nothing. The result is parsed afresh, and checked to differ in just the way that was asked for. */
export function edited(config: ConfigDocument, action: EditAction): ConfigDocument {
  const expected = editedData(config.data, action);
  const result = rewritten(config, action);
  if (!isDeepStrictEqual(result.data, expected)) {
    throw new Refusal(
      `${formatPath(action.path)} is written in more than one place. Keep one of them.`,
      `${formatPath(action.path)} 写在了多处，请只保留一处。`,
    );
  }
  return result;
}

/** As the file spells it. */
export function sourceOf(config: ConfigDocument, place: Place): string | undefined {
  const { file, path } = locate(config, byIds(config, place));
  try {
    return sourceAt(config.texts.get(file) as string, path);
  } catch {
    return undefined;
  }
}

export function editedData(data: Record<string, unknown>, action: EditAction): Record<string, unknown> {
  const { path } = action;
  const value = action.do === "config.set" ? action.value : valueAt(data, path);
  const to = action.do === "config.move" ? action.to : action.do === "config.set" ? path : undefined;
  const keys = [
    ...path,
    ...(to ?? []),
    ...(action.do === "config.set" ? [...walk(value)].map((one) => one.path.at(-1)) : []),
  ];
  if (keys.some((key) => FORBIDDEN_KEYS.includes(key)))
    throw new Refusal("That key is not one that a repair may touch.", "修复不得改动该配置项。");
  if (value === undefined)
    throw new Refusal(`${formatPath(path)} is not in the config.`, `配置中没有 ${formatPath(path)}。`);
  if (action.do === "config.move" && (valueAt(data, action.to) !== undefined || isWithin(action.to, path))) {
    throw new Refusal(`${formatPath(action.to)} is already in the config.`, `配置中已有 ${formatPath(action.to)}。`);
  }

  const result = structuredClone(data);
  if (action.do !== "config.set") {
    const parent = valueAt(result, path.slice(0, -1));
    if (Array.isArray(parent)) parent.splice(path.at(-1) as number, 1);
    else delete asObject(parent)[path.at(-1) as string];
  }
  to?.reduce((parent: unknown, step, at) => {
    const holds = Array.isArray(parent)
      ? typeof step === "number" && step < parent.length
      : parent === asObject(parent) && typeof step === "string";
    if (!holds)
      throw new Refusal(
        `${formatPath(to.slice(0, at))} cannot hold ${formatPath(to)}.`,
        `${formatPath(to.slice(0, at))} 无法容纳 ${formatPath(to)}。`,
      );
    const section = parent as Record<string | number, unknown>;
    section[step] = at === to.length - 1 ? structuredClone(value) : section[step] === undefined ? {} : section[step];
    return section[step];
  }, result);
  return result;
}

function rewritten(config: ConfigDocument, action: EditAction): ConfigDocument {
  if (action.do === "config.set") return set(config, action.path, action.value);
  const from = holderOf(config, action.path);
  if (action.do === "config.remove") return withText(config, from.file, commentOutAt(from.text, from.path));
  const { path, to } = action;
  if (to.length === path.length && isWithin(to, path.slice(0, -1))) {
    return withText(config, from.file, renameAt(from.text, from.path, String(to.at(-1))));
  }
  const { text, cutting } = cutAt(from.text, from.path);
  const ready = set(withText(config, from.file, text), to, null);
  const target = holderOf(ready, to);
  return withText(ready, target.file, pasteAt(target.text, target.path, cutting));
}

function set(config: ConfigDocument, path: Place, value: unknown): ConfigDocument {
  // An id that is being replaced cannot name its element.
  return applySettings(config, [{ path: path.at(-1) === "id" ? path : byIds(config, path), value }]).document;
}

/** The file in which the key itself is written: for a whole included section, that is the including file. */
function holderOf(config: ConfigDocument, place: Place): { file: string; text: string; path: Path } {
  const full = byIds(config, place);
  const layers = config.layers.filter(({ mount }) => mount.length < full.length);
  const { file, path } = locate({ ...config, layers }, full);
  return { file, path, text: config.texts.get(file) as string };
}

/** Lists from several files are joined, so a position in the whole is not one in its file. */
function byIds({ data }: ConfigDocument, place: Place): Path {
  return place.map((step, at) => {
    if (typeof step === "string") return step;
    const list = [valueAt(data, place.slice(0, at))].flat();
    const name = asObject(list[step]).id;
    return typeof name === "string" && list.filter((one) => asObject(one).id === name).length === 1
      ? { id: name }
      : step;
  });
}

function withText({ root, texts }: ConfigDocument, file: string, text: string): ConfigDocument {
  return loadDocument(root, new Map(texts).set(file, text));
}
