import { statfsSync, statSync } from "node:fs";
import { attempt } from "../../../openclaw/attempt.ts";
import { MB } from "../wording.ts";

export interface Space {
  folder: string;
  device: number;
  bytes: number;
  freeBytes: number;
  /** Zero where the filesystem sets no limit. */
  inodes: number;
  freeInodes: number;
}

const MARGIN_BYTES = 16 * MB;

/** Nothing if the folder is not there, or its filesystem gives no figures. Root may use the reserved blocks too. */
export function spaceAt(folder: string, forRoot = false): Space | undefined {
  return attempt(() => {
    const { blocks, bsize, bavail, bfree, files, ffree } = statfsSync(folder);
    const freeBytes = (forRoot ? bfree : bavail) * bsize;
    const space = {
      folder,
      device: statSync(folder).dev,
      bytes: blocks * bsize,
      freeBytes,
      inodes: files,
      freeInodes: ffree,
    };
    return blocks > 0 ? space : undefined;
  });
}

export function hasRoom(folder: string, bytes: number): boolean {
  return (spaceAt(folder)?.freeBytes ?? Number.POSITIVE_INFINITY) >= bytes + MARGIN_BYTES;
}
