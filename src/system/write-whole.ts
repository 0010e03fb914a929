import { chmodSync, statSync, writeFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";

const ADVICE: Record<string, string> = {
  ENOSPC: " Free some room on its disk, and try again.",
  EDQUOT: " Free some of your disk quota, and try again.",
};

/** Replaces a file whole or not at all. It follows a link, and keeps the owner and, unless one is given, the mode. */
export function writeWhole(
  file: string,
  data: string | Uint8Array,
  options?: { mode?: number; fsync?: boolean },
): void {
  try {
    // The library's own write takes a part for the whole when the disk fills up, and would put that part in place.
    writeFileAtomic.sync(file, "", { ...options, tmpfileCreated: (draft) => fill(draft, data) });
  } catch (error) {
    const { message, code = "" } = error as NodeJS.ErrnoException;
    const told = `${file} cannot be written (${message}). It is as it was.${ADVICE[code] ?? ""}`;
    throw Object.assign(new Error(told, { cause: error }), { code });
  }
}

/** The draft has the mode of the file to come, which may be read-only. */
function fill(draft: string, data: string | Uint8Array): void {
  const { mode } = statSync(draft);
  const isReadOnly = (mode & 0o200) === 0;
  if (isReadOnly) chmodSync(draft, mode | 0o200);
  writeFileSync(draft, data);
  if (isReadOnly) chmodSync(draft, mode);
}
