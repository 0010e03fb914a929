import { isDeepStrictEqual } from "node:util";
import { type ConfigDocument, configError, loadDocument, locate } from "./document.ts";
import { type Path, valueAt } from "./path.ts";
import { insertAt, removeAt, replaceAt, replaceSourceAt, sourceAt } from "./splice.ts";
import { dataOf, nodeAt } from "./syntax.ts";

/** A wanted value. `undefined` removes the key. */
export interface Setting {
  path: Path;
  value: unknown;
}

/** What it takes to undo one edit of one file. */
export interface Edit extends Setting {
  file: string;
  /** The text that the value replaced. Absent if the key is new. */
  before?: string;
}

/** No setting may lie inside another. The result is parsed afresh, and checked to hold every one. */
export function applySettings(start: ConfigDocument, settings: Setting[]): { document: ConfigDocument; edits: Edit[] } {
  const texts = new Map(start.texts);
  const edits: Edit[] = [];
  const isUnmet = (document: ConfigDocument, { path, value }: Setting): boolean =>
    !isDeepStrictEqual(valueAt(document.data, path), value);
  const onePerPath = [...new Map(settings.map((setting) => [JSON.stringify(setting.path), setting])).values()];
  for (const setting of onePerPath.filter((wanted) => isUnmet(start, wanted))) {
    const { file, path } = locate(start, setting.path);
    const record = (edit: Omit<Edit, "file">): unknown => edits.push({ ...edit, file });
    texts.set(file, setInText(texts.get(file) as string, { path, value: setting.value }, record));
  }
  const document = loadDocument(start.root, texts);
  const unmet = onePerPath.find((wanted) => isUnmet(document, wanted));
  if (unmet)
    throw configError(start, unmet.path, "is written in more than one place. Keep one of them. Nothing was changed.");
  return { document, edits };
}

/** A value that the user has changed since is theirs, and stays. So does a section that they have added to. */
export function undoEdits(document: ConfigDocument, edits: Edit[]): ConfigDocument {
  const texts = new Map(document.texts);
  for (const { file, path, value, before } of edits.toReversed()) {
    const text = texts.get(file);
    if (text === undefined || !isDeepStrictEqual(dataOf(text, nodeAt(text, path)), value)) continue;
    texts.set(file, before === undefined ? removeAt(text, path) : replaceSourceAt(text, path, before));
  }
  return loadDocument(document.root, texts);
}

function setInText(start: string, { path, value }: Setting, record: (edit: Omit<Edit, "file">) => void): string {
  if (value === undefined) return removeAt(start, path);
  const depth = path.findIndex((_, index) => !nodeAt(start, path.slice(0, index + 1)));
  if (depth === -1) {
    record({ path, value, before: sourceAt(start, path) });
    return replaceAt(start, path, value);
  }

  // An empty parent is opened up over several lines, so its own spelling is kept too.
  const parentPath = path.slice(0, depth);
  const parent = nodeAt(start, parentPath);
  if (parent?.children?.length === 0) {
    record({ path: parentPath, value: dataOf(start, parent), before: sourceAt(start, parentPath) });
  }

  let text = start;
  for (let length = depth + 1; length <= path.length; length++) {
    const next = path[length];
    const added = next === undefined ? value : typeof next === "string" ? {} : [];
    record({ path: path.slice(0, length), value: added });
    text = insertAt(text, path.slice(0, length), added);
  }
  return text;
}
