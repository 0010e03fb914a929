import { closeSync, openSync, readSync, statSync } from "node:fs";

/** The whole lines among the last bytes of a file in UTF-8 or UTF-16. Empty if it cannot be read. */
export function readTail(file: string, bytes: number): string {
  try {
    const stats = statSync(file);
    // A pipe or a device may never answer.
    if (!stats.isFile()) return "";
    const encoding = { fffe: "utf-16le", feff: "utf-16be" }[readAt(file, 0, 2).toString("hex")] ?? "utf-8";
    const start = 2 * Math.ceil(Math.max(0, stats.size - bytes) / 2);
    const text = new TextDecoder(encoding).decode(readAt(file, start, stats.size - start));
    return start > 0 ? text.replace(/^[^\n]*\n?/, "") : text;
  } catch {
    return "";
  }
}

export function readAt(file: string, position: number, length: number): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const buffer = Buffer.alloc(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
  } finally {
    closeSync(descriptor);
  }
}
