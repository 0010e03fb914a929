import { isDeepStrictEqual } from "node:util";
import JSON5 from "json5";
import { type ConfigDocument, configError, loadDocument, locate } from "./document.ts";
import { depthReached, type Path, valueAt } from "./path.ts";
import { insertAt, removeAt, replaceAt, replaceSourceAt, sourceAt } from "./splice.ts";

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

export function applySettings(start: ConfigDocument, settings: Setting[]): { document: ConfigDocument; edits: Edit[] } {
  let document = start;
  const edits: Edit[] = [];
  for (const { path, value } of settings) {
    if (isDeepStrictEqual(valueAt(document.data, path), value)) continue;
    const place = locate(document, path);
    const record = (edit: Omit<Edit, "file">): unknown => edits.push({ ...edit, file: place.file });
    const text = setInText(document.texts.get(place.file) as string, { path: place.path, value }, record);
    document = loadDocument(document.root, new Map(document.texts).set(place.file, text));
    if (!isDeepStrictEqual(valueAt(document.data, path), value)) {
      throw configError(start, path, "is written in more than one place. Keep one of them. Nothing was changed.");
    }
  }
  return { document, edits };
}

/** A value that the user has changed since is theirs, and stays. So does a section that they have added to. */
export function undoEdits(document: ConfigDocument, edits: Edit[]): ConfigDocument {
  const texts = new Map(document.texts);
  for (const { file, path, value, before } of edits.toReversed()) {
    const text = texts.get(file);
    if (text === undefined || !isDeepStrictEqual(valueAt(JSON5.parse(text), path), value)) continue;
    texts.set(file, before === undefined ? removeAt(text, path) : replaceSourceAt(text, path, before));
  }
  return loadDocument(document.root, texts);
}

function setInText(start: string, { path, value }: Setting, record: (edit: Omit<Edit, "file">) => void): string {
  if (value === undefined) return removeAt(start, path);
  const depth = depthReached(JSON5.parse(start), path);
  if (depth === path.length) {
    record({ path, value, before: sourceAt(start, path) });
    return replaceAt(start, path, value);
  }

  // An empty parent is opened up over several lines, so its own spelling is kept too.
  const parentPath = path.slice(0, depth);
  const parent = valueAt(JSON5.parse(start), parentPath) as object;
  if (Object.keys(parent).length === 0)
    record({ path: parentPath, value: parent, before: sourceAt(start, parentPath) });

  let text = start;
  for (let length = depth + 1; length <= path.length; length++) {
    const next = path[length];
    const added = next === undefined ? value : typeof next === "string" ? {} : [];
    record({ path: path.slice(0, length), value: added });
    text = insertAt(text, path.slice(0, length), added);
  }
  return text;
}
