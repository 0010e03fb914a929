// The one place where a file that a person saved becomes text.
import { createReadStream, lstatSync, readFileSync, readlinkSync, type Stats, statSync } from "node:fs";
import { UsageError } from "./usage-error.ts";

export const KB = 1024;
export const MB = 1024 * KB;

/** A byte order mark stays, so that an edit can write it back. Each error begins with the file's name. */
export function readTextFile(file: string, mostBytes = Infinity): string {
  try {
    const stats = statsOf(file, mostBytes);
    // Reading a pipe would block the whole process.
    if (!stats.isFile()) throw new Error("is a pipe or a device, not a file");
    return decode(readFileSync(file), { ignoreBOM: true });
  } catch (error) {
    throw new UsageError(`${file}: ${(error as Error).message}`, { cause: error });
  }
}

/** Empty if there is no such file. A link that leads nowhere is an error, since it was meant to give something. */
export function readOptionalFile(file: string, mostBytes?: number): string {
  return isThere(file) ? readTextFile(file, mostBytes) : "";
}

/** What a command line names: a file, a pipe, or `-` for standard input. */
export async function readInput(file: string, mostBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    if (file !== "-") statsOf(file, mostBytes);
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file, { highWaterMark: MB })) {
      size += chunk.length;
      if (size > mostBytes) throw tooLarge(mostBytes);
      chunks.push(chunk);
    }
    return decode(Buffer.concat(chunks));
  } catch (error) {
    throw new UsageError(`${file === "-" ? "standard input" : file}: ${(error as Error).message}`, { cause: error });
  }
}

/** Bytes that a caller has read. Each error begins with `name`. */
export function decodeInput(bytes: Uint8Array, name: string, mostBytes: number): string {
  try {
    if (bytes.length > mostBytes) throw tooLarge(mostBytes);
    return decode(bytes);
  } catch (error) {
    throw new UsageError(`${name} ${(error as Error).message}`, { cause: error });
  }
}

/** Notepad adds `.txt` unasked, and Explorer hides it. Such a file must not be passed over in silence. */
export function refuseTextEnding(file: string): void {
  if (/\.txt$/i.test(file)) throw new UsageError(`${file}: is not read under this name; take away its ending .txt`);
}

/** Unlike `existsSync`, true for a link that leads nowhere. */
export function isThere(file: string): boolean {
  try {
    return lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  } catch {
    // As with `existsSync`, nothing is known of a folder that cannot be searched.
    return false;
  }
}

function statsOf(file: string, mostBytes: number): Stats {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Error(isThere(file) ? `is a link to ${readlinkSync(file)}, which is missing` : "no such file");
  if (stats.isDirectory()) throw new Error("is a folder, not a file");
  if (stats.size > mostBytes) throw tooLarge(mostBytes);
  return stats;
}

function tooLarge(mostBytes: number): Error {
  return new Error(`is larger than the limit of ${mostBytes < MB ? `${mostBytes / KB} KB` : `${mostBytes / MB} MB`}`);
}

function decode(bytes: Uint8Array, options?: { ignoreBOM: boolean }): string {
  // UTF-16 without a mark is valid UTF-8, in which no key and no forbidden term would be found.
  if (bytes.includes(0)) throw new Error("is not UTF-8 text: it has NUL bytes, as UTF-16 does; save it as UTF-8");
  try {
    return new TextDecoder("utf-8", { fatal: true, ...options }).decode(bytes);
  } catch {
    throw new Error("is not UTF-8 text; save it as UTF-8");
  }
}
