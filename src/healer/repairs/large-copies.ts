import { createReadStream, createWriteStream, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip, gzipSync } from "node:zlib";
import { attempt } from "../../openclaw/attempt.ts";
import { readAt } from "../../system/tail.ts";
import { bytesOf, copyDatabase } from "../storage/databases/read.ts";
import { spaceAt } from "../storage/disk/space.ts";
import { MB } from "../storage/wording.ts";

// Copies of logs and databases, which are made on a disk that may be full, and must not fill it.

const SPARE_BYTES = 200 * MB;
/** A small copy may come closer to what counts as a full disk. */
const SPARE_BESIDE_TAIL = 48 * MB;
/** The temporary folder may be in memory. */
const LARGEST_ELSEWHERE = 100 * MB;
const TAIL_BYTES = 16 * MB;

export interface Tail {
  packed: Buffer;
  /** Of the log. Absent if that is all of it. */
  tailBytes?: number;
}

type Write = (to: string, roomBytes: number) => Promise<void> | void;

export function copyLog(file: string, wanted: string): Promise<string | undefined> {
  return place(wanted, SPARE_BYTES, (to, roomBytes) =>
    pipeline(
      createReadStream(file, { highWaterMark: 1 << 20 }),
      createGzip({ level: 1 }),
      async function* (chunks: AsyncIterable<Buffer>) {
        let bytes = 0;
        for await (const chunk of chunks) {
          bytes += chunk.length;
          assertFits(bytes, roomBytes);
          yield chunk;
        }
      },
      createWriteStream(to, { mode: 0o600 }),
    ),
  );
}

export function copyLiveDatabase(file: string, wanted: string): Promise<string | undefined> {
  return place(wanted, SPARE_BYTES, (to, roomBytes) => {
    assertFits(bytesOf(file), roomBytes);
    return copyDatabase(file, to);
  });
}

/** It is held in memory until the trim has made room. */
export function packTail(file: string): Tail | undefined {
  return attempt(() => {
    const start = Math.max(statSync(file).size - TAIL_BYTES, 0);
    return {
      packed: gzipSync(readAt(file, start, TAIL_BYTES), { level: 1 }),
      tailBytes: start ? TAIL_BYTES : undefined,
    };
  });
}

export function saveTail({ packed }: Tail, wanted: string): Promise<string | undefined> {
  return place(wanted, SPARE_BESIDE_TAIL, (to, roomBytes) => {
    assertFits(packed.length, roomBytes);
    writeFileSync(to, packed);
  });
}

/** Where it is wanted, or else in the temporary folder, which may be on another disk. Returns what a record holds. */
async function place(wanted: string, spareBytes: number, write: Write): Promise<string | undefined> {
  const elsewhere = join(tmpdir(), `clawmend-${basename(dirname(wanted))}.${basename(wanted)}`);
  attempt(() => mkdirSync(dirname(wanted), { recursive: true, mode: 0o700 }));
  for (const to of [wanted, elsewhere]) {
    const freeBytes = (spaceAt(dirname(to))?.freeBytes ?? Infinity) - spareBytes;
    // Made afresh, since others can write in the temporary folder.
    if (freeBytes <= 0 || !attempt(() => writeFileSync(to, "", { flag: "wx", mode: 0o600 }) ?? true)) continue;
    try {
      await write(to, to === wanted ? freeBytes : Math.min(freeBytes, LARGEST_ELSEWHERE));
      return to === wanted ? basename(to) : to;
    } catch {
      rmSync(to, { force: true });
    }
  }
  return undefined;
}

function assertFits(bytes: number, roomBytes: number): void {
  if (bytes > roomBytes) throw new Error("no room");
}
