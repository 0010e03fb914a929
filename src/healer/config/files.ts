import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import JSON5 from "json5";
import { type Place, walk } from "../../openclaw/config/path.ts";

/** The config file, or one that it includes. */
export interface ConfigFile {
  file: string;
  /** Where its content stands in the whole. */
  mount: Place;
  state: "sound" | "missing" | "unreadable" | "not-utf-8" | "unparsed";
  bytes: Buffer;
}

/** As far as the includes can be followed. */
export function configFiles(root: string): ConfigFile[] {
  const files: ConfigFile[] = [];
  function visit(file: string, mount: Place): void {
    if (files.some((one) => one.file === file)) return;
    const { data, ...read } = readFile(file);
    files.push({ file, mount, ...read });
    for (const { path, value } of walk(data)) {
      if (path.at(-1) !== "$include") continue;
      for (const name of [value].flat()) visit(resolve(dirname(file), String(name)), [...mount, ...path.slice(0, -1)]);
    }
  }
  visit(root, []);
  return files;
}

/** Names a content, so that a repair that was planned for it is not made on another. */
export function stampOf(...contents: (Buffer | string)[]): string {
  return hash("sha256", Buffer.concat(contents.map((content) => Buffer.from(content)))).slice(0, 12);
}

function readFile(file: string): Pick<ConfigFile, "state" | "bytes"> & { data?: unknown } {
  let bytes = Buffer.alloc(0);
  try {
    // A pipe may never answer.
    if (!statSync(file).isFile()) return { state: "unreadable", bytes };
    bytes = readFileSync(file);
    // UTF-16 without a mark, of ASCII alone, is valid UTF-8 too.
    if (!isUtf8(bytes) || /^((?!00)..00){2}|^(00(?!00)..){2}/.test(bytes.toString("hex", 0, 4)))
      return { state: "not-utf-8", bytes };
    return { state: "sound", bytes, data: JSON5.parse(bytes.toString()) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return { state: code === "ENOENT" ? "missing" : code ? "unreadable" : "unparsed", bytes };
  }
}
